// Has the tool print one op, with holes where its values, blocks, regions, types and attributes go.
// So nothing is numbered, no region is entered, and no weights are spelled.
// docs/trace-format.md lists the holes.
#pragma once

#include "../mlir/op_printing.h"
#include "../trace/spelling.h"

namespace rewritedbg {

class Form {
public:
  struct Part {
    const void *subject;
    bool isType;
  };

  /// Empty for the generic form.
  std::string text;
  /// What fills the holes for types and attributes.
  std::vector<Part> parts;
  std::vector<bool> showsRegion;

  /// False if the op is not valid, if its printer fails, or if that says too much.
  bool take(Op *subject, Printer &print, const PrinterSlots &slots, size_t mostBytes) {
    op = subject, nextOperand = 0, isGeneric = false;
    parts.clear(), stream.text.clear(), showsRegion.assign(op->regionCount, false);
    stream.mostBytes = mostBytes;
    auto use = [&](AsmPrinter *printer) {
      Setting overriding(printer->virtuals, overridden(printer, slots));
      OpHooks::print(op, printer);
      text = isGeneric ? "" : withMarks(stream.text);
      stream.mostBytes = SIZE_MAX; // The dummy's location may follow.
    };
    DummyOp dummy(op->location, op->block, Callback<void(AsmPrinter *)>::to(use));
    // Some ops keep what they have worked out as an attribute.
    Setting restoring(op->attributes, op->attributes);
    return Trial::of([&] { OpHooks::verify(op) ? print(&dummy.op, &stream) : Trial::leave(); });
  }

private:
  using Entries = Span<const Attribute::Named>;
  using Names = Span<const StringRef>;

  /// Makes a method a virtual function of the printer.
  template <auto method>
  struct Override;

  template <typename... Arguments, void (Form::*method)(Arguments...)>
  struct Override<method> {
    static void call(AsmPrinter *printer, Arguments... arguments) {
      (static_cast<Form *>(printer->virtuals[PrinterSlots::Count])->*method)(arguments...);
    }
  };

  template <auto method>
  void put(int slot) {
    virtuals[slot] = reinterpret_cast<void *>(Override<method>::call);
  }

  void **overridden(AsmPrinter *printer, const PrinterSlots &slots) {
    if (virtuals[PrinterSlots::Count])
      return virtuals;
    std::copy_n(printer->virtuals - headerSlots, headerSlots + PrinterSlots::Count, table);
    virtuals[PrinterSlots::Count] = this;
    put<&Form::type>(slots.type);
    put<&Form::attribute>(slots.attribute);
    put<&Form::untypedAttribute>(slots.untypedAttribute);
    if (slots.namedAttribute)
      put<&Form::entry>(slots.namedAttribute);
    int first = slots.firstForOps;
    put<&Form::nothing>(first + PrinterSlots::Location);
    put<&Form::argument>(first + PrinterSlots::RegionArgument);
    put<&Form::value>(first + PrinterSlots::Operand);
    put<&Form::valueTo>(first + PrinterSlots::OperandTo);
    put<&Form::successor>(first + PrinterSlots::Successor);
    put<&Form::successorWith>(first + PrinterSlots::SuccessorAndUses);
    put<&Form::dictionary>(first + PrinterSlots::Dictionary);
    put<&Form::attributesDictionary>(first + PrinterSlots::DictionaryWithKeyword);
    put<&Form::otherOp>(first + PrinterSlots::OtherOp);
    put<&Form::genericOp>(first + PrinterSlots::GenericOp);
    put<&Form::region>(first + PrinterSlots::Region);
    put<&Form::nothing>(first + PrinterSlots::ShadowArguments);
    put<&Form::affineMap>(first + PrinterSlots::AffineMap);
    put<&Form::affineExpression>(first + PrinterSlots::AffineExpression);
    return virtuals;
  }

  // The printer's functions.

  void nothing() {}
  void type(Type type) { part("t", {type, true}); }
  void attribute(const Attribute *attribute) { part("t", {attribute, false}); }
  void untypedAttribute(const Attribute *attribute) { part("u", {attribute, false}); }
  void value(Value *value) { hole("v" + std::to_string(positionOf(value))); }
  void valueTo(Value *shown, Stream *to) { to == &stream ? value(shown) : Trial::leave(); }
  void otherOp(Op *) { Trial::leave(); }
  void genericOp(Op *printed) { printed == op ? void(isGeneric = true) : Trial::leave(); }

  void entry(Attribute::Named named) {
    stream.text += asKey(std::string(named.name->string()));
    if (named.value->kindName() != "builtin.unit")
      stream.text += " = ", attribute(named.value);
  }

  void argument(Value *argument, Entries attributes, bool omitsType) {
    value(argument);
    if (!omitsType)
      stream.text += ": ", type(argument->type());
    dictionary(attributes, {});
  }

  void successor(Block *block) {
    auto all = op->successors();
    auto *found =
        std::find_if(all.begin(), all.end(), [&](auto &use) { return use.used == block; });
    found == all.end() ? Trial::leave() : hole("b" + std::to_string(found - all.begin()));
  }

  void successorWith(Block *block, ValueRange passed) {
    successor(block);
    Few<Value *> values = passed.listed();
    for (size_t index = 0; index < values.size(); ++index)
      stream.text += index ? ", " : "(", value(values[index]);
    for (size_t index = 0; index < values.size(); ++index)
      stream.text += index ? ", " : " : ", type(values[index]->type());
    stream.text += values.empty() ? "" : ")";
  }

  void dictionary(Entries all, Names leftOut) { entries(all, leftOut, " {"); }
  void attributesDictionary(Entries all, Names leftOut) { entries(all, leftOut, " attributes {"); }

  void region(Region *shown) {
    unsigned number = 0;
    while (number < op->regionCount && op->region(number) != shown)
      ++number;
    if (number == op->regionCount || showsRegion[number])
      Trial::leave();
    showsRegion[number] = true;
    hole("r" + std::to_string(number));
  }

  void affineMap(const Attribute *map, ValueRange values) {
    if (map)
      part("m" + positionsOf(values), {map, false});
  }

  void affineExpression(const void *expression, ValueRange dimensions, ValueRange symbols) {
    if (!mlir::printAffineExpression)
      Trial::leave();
    hole("e" + positionsOf(dimensions) + ";" + positionsOf(symbols) + ";" +
         Stream::of([&](Stream *to) { mlir::printAffineExpression(&expression, to); }));
  }

  // What they share.

  void entries(Entries all, Names leftOut, const char *opening) {
    bool hasBegun = false;
    for (Attribute::Named named : all)
      if (Text name = named.name->string();
          !isDriversMark(name) && !anyOf(leftOut, [&](Text each) { return each == name; }))
        stream.text += std::exchange(hasBegun, true) ? ", " : opening, entry(named);
    stream.text += hasBegun ? "}" : "";
  }

  /// Among the operands, and then the arguments of each region.
  size_t positionOf(Value *value) {
    auto operands = op->operands();
    for (size_t count = 0; count < operands.size(); ++count) // They mostly come in order.
      if (size_t position = nextOperand++ % operands.size(); operands[position].used == value)
        return position;
    size_t position = operands.size();
    for (unsigned number = 0; number < op->regionCount; ++number) {
      Values arguments = op->region(number)->arguments();
      if (value->isArgument() && value->number() < arguments.size() &&
          arguments[value->number()] == value)
        return position + value->number();
      position += arguments.size();
    }
    return Trial::leave(), 0;
  }

  std::string positionsOf(ValueRange values) {
    std::string list;
    for (Value *value : values.listed())
      (list += list.empty() ? "" : ",") += std::to_string(positionOf(value));
    return list;
  }

  void part(Text kind, Part subject) {
    subject.subject &&at<void *>(subject.subject, 0) ? parts.push_back(subject) : Trial::leave();
    hole(kind);
  }

  /// MLIR prints no zero byte, so that marks a hole until the text is done.
  void hole(Text name) { ((stream.text += '\0') += name) += '\0'; }

  static std::string withMarks(Text raw) {
    std::string marked;
    marked.reserve(raw.size());
    for (char each : raw)
      each == '`' ? marked += "``" : marked += each ? each : '`';
    return marked;
  }

  /// Before a class's virtual functions is what tells its type. After them, here, is this object.
  static constexpr int headerSlots = 2;
  void *table[headerSlots + PrinterSlots::Count + 1] = {}, **const virtuals = table + headerSlots;
  Stream stream;
  Op *op = nullptr;
  size_t nextOperand = 0;
  bool isGeneric = false;
};

} // namespace rewritedbg
