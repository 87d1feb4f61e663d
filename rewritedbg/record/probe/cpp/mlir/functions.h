// MLIR's functions, under the names that symbols.toml gives them. A method's first parameter is its
// object, and a LogicalResult is a bool.
#pragma once

#include "../support/containers.h"

namespace rewritedbg {

/// A function that the probe calls or hooks. It has an address once its file has been loaded.
struct Symbol {
  enum Use { Called, Replaced, Preceded };

  Symbol(const char *name, Use use = Called, void *hook = nullptr)
      : name(name), use(use), hook(hook), next(std::exchange(first, this)) {}

  static Symbol *named(Text name) {
    Symbol *symbol = first;
    while (symbol && symbol->name != name)
      symbol = symbol->next;
    return symbol;
  }

  static bool has(Text name) { return named(name)->address; }

  /// The names of those that have an address, with blanks between.
  static std::string found() {
    std::string names;
    for (Symbol *symbol = first; symbol; symbol = symbol->next)
      if (symbol->address)
        (names += symbol->name) += ' ';
    return names;
  }

  /// How many files have been entered.
  static inline unsigned files = 0;

  const char *const name;
  const Use use;
  void *const hook;
  void *address = nullptr;

private:
  static inline Symbol *first = nullptr;
  Symbol *const next;
};

template <typename Signature>
struct Function;

template <typename Result, typename... Arguments>
struct Function<Result(Arguments...)> : Symbol {
  using Symbol::Symbol;

  explicit operator bool() const { return address; }
  Result operator()(Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }
};

struct Attribute;
struct Op;
struct Stream;
struct TypeStorage;
struct Value;
using Type = const TypeStorage *;

namespace mlir {

#define FUNCTION(name, ...) inline Function<__VA_ARGS__> name(#name)

FUNCTION(propertiesOf, const Attribute *(const Op *));
FUNCTION(hashProperties, size_t(const Op *));
FUNCTION(valueAt, Value *(void *const *range, ptrdiff_t));
FUNCTION(rawDataOf, Span<const char>(const Attribute *const *));
FUNCTION(walkAttribute, void(const void *kind, const Attribute *, Callback<void(const Attribute *)>,
                             Callback<void(Type)>));
FUNCTION(nearestSymbolTable, Op *(Op *));
FUNCTION(reportDiagnostic, void(void *inFlight));

FUNCTION(makeFlags, void(void *flags));
FUNCTION(useGenericForm, void(void *flags, bool));
FUNCTION(useLocalScope, void(void *flags, bool));
FUNCTION(showLocations, void(void *flags, bool, bool prettily));
FUNCTION(elideLargerThan, void(void *flags, int64_t));
FUNCTION(makeAsmState, void(void *state, void *context, void *flags, void *, void *));
FUNCTION(destroyAsmState, void(void *state));
FUNCTION(printOp, void(Op *, Stream *, void *flags));
FUNCTION(printOpWithState, void(Op *, Stream *, void *state));
FUNCTION(printAffineExpression, void(const void *const *, Stream *));
FUNCTION(printType, void(const Type *, Stream *));
FUNCTION(printTypeWithState, void(const Type *, Stream *, void *state));
FUNCTION(printAttribute, void(const Attribute *const *, Stream *, bool withoutType));
FUNCTION(printAttributeWithState,
         void(const Attribute *const *, Stream *, void *state, bool withoutType));
FUNCTION(printArgument, void(const void *argument, Stream *));

// These are only looked for in a printer's table of virtual functions.
FUNCTION(printerOfTypes, void());
FUNCTION(printerOfAttributes, void());
FUNCTION(printerOfUntypedAttributes, void());
FUNCTION(printerOfNamedAttributes, void());
FUNCTION(printerOfLineBreaks, void());
FUNCTION(printerEndOfCycle, void());

FUNCTION(remapsFrom22, void());

#undef FUNCTION

} // namespace mlir
} // namespace rewritedbg
