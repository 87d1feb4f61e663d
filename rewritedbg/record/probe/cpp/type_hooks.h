// Hooks on the type converter.
#pragma once

#include "hook.h"
#include "session.h"

namespace rewritedbg {

inline LogicalResult answered(Type type, LogicalResult result, ArrayRef<Type> types) {
  if (Conversion *run = conversion(); run && type && failed(result))
    run->types.remember(type);
  if (Conversion *run = inPattern(); run && type)
    failed(result) ? run->types.failed(type) : run->types.converted(type, types);
  return result;
}

#define CONVERTER "_ZNK4mlir13TypeConverter"
using Converter = const TypeConverter;

HOOK(LogicalResult, typeToMany, CONVERTER "11convertTypeENS_4TypeERN4llvm15SmallVectorImplIS1_EE",
     Converter *converter, Type type, SmallVectorImpl<Type> &types) {
  size_t before = types.size();
  LogicalResult result = original(converter, type, types);
  return answered(type, result, ArrayRef(types).drop_front(before));
}

/// Some ways of asking do not show the answer. Returns whether the type converts.
inline bool askAgain(Converter *converter, Type type) {
  SmallVector<Type, 1> types;
  return succeeded(typeToMany::hook(converter, type, types));
}

inline void askAgain(Converter *converter, TypeRange types) {
  if (inPattern())
    llvm::find_if_not(types, [&](Type type) { return askAgain(converter, type); });
}

HOOK(Type, typeToOne, CONVERTER "11convertTypeENS_4TypeE", Converter *converter, Type type) {
  // The original is this and no more. It hides whether a type fails or becomes several.
  SmallVector<Type, 1> types;
  if (!conversion())
    return original(converter, type);
  return succeeded(typeToMany::hook(converter, type, types)) && types.size() == 1 ? types[0]
                                                                                  : Type();
}

#if LLVM_VERSION_MAJOR >= 22
HOOK(LogicalResult, valueToMany,
     CONVERTER "11convertTypeENS_5ValueERN4llvm15SmallVectorImplINS_4TypeEEE", Converter *converter,
     Value value, SmallVectorImpl<Type> &types) {
  size_t before = types.size();
  LogicalResult result = original(converter, value, types);
  return answered(value.getType(), result, ArrayRef(types).drop_front(before));
}

inline bool askAgain(Converter *converter, Value value) {
  SmallVector<Type, 1> types;
  return succeeded(valueToMany::hook(converter, value, types));
}

HOOK(Type, valueToOne, CONVERTER "11convertTypeENS_5ValueE", Converter *converter, Value value) {
  Type type = original(converter, value);
  if (type)
    (void)answered(value.getType(), success(), type);
  else if (inPattern())
    askAgain(converter, value);
  return type;
}
#else
inline bool askAgain(Converter *converter, Value value) {
  return askAgain(converter, value.getType());
}
#endif

HOOK(LogicalResult, typeRange,
     CONVERTER "12convertTypesENS_9TypeRangeERN4llvm15SmallVectorImplINS_4TypeEEE",
     Converter *converter, TypeRange types, SmallVectorImpl<Type> &results) {
  if (!conversion())
    return original(converter, types, results);
  return success(llvm::all_of(
      types, [&](Type type) { return succeeded(typeToMany::hook(converter, type, results)); }));
}

HOOK(LogicalResult, signatureArguments,
     CONVERTER "20convertSignatureArgsENS_9TypeRangeERNS0_19SignatureConversionEj",
     Converter *converter, TypeRange types, TypeConverter::SignatureConversion &signature,
     unsigned offset) {
  LogicalResult result = original(converter, types, signature, offset);
  askAgain(converter, types);
  return result;
}

HOOK(std::optional<TypeConverter::SignatureConversion>, blockSignature,
     CONVERTER "21convertBlockSignatureEPNS_5BlockE", Converter *converter, Block *block) {
  auto signature = original(converter, block);
  if (inPattern())
    llvm::find_if_not(block->getArguments(), [&](Value each) { return askAgain(converter, each); });
  return signature;
}

} // namespace rewritedbg
