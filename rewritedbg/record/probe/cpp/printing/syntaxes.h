// Writes how the tool prints an op, unless it has printed one like it.
#pragma once

#include "../trace/tables.h"
#include "forms.h"

namespace rewritedbg {

class Syntaxes {
public:
  Syntaxes(Spool &out, Tables &tables) : out(out), tables(tables) {}

  /// Covers what an op's syntax may say of its regions.
  static void addRegions(Hash &hash, const Op *op) {
    for (unsigned number = 0; number < op->regionCount; ++number) {
      hash.add(op->region(number)->blocks().empty());
      for (Value *argument : op->region(number)->arguments())
        hash.add(argument->type());
    }
  }

  /// False if it is worth asking again, when the op may be further along.
  bool note(Op *op, Id shape, bool isNew) {
    if (!tables.traitsOf(shape).needsSyntax)
      return true;
    Hash general;
    general.add(shape), general.add(op->successorCount), general.add(tables.contextsForgotten);
    for (Use<Value> &operand : op->operands())
      if (operand.used)
        general.add(operand.used->type());
      else
        return true;
    addRegions(general, op);
    return known[general.value].isDone || noteUnknown(op, shape, isNew, general);
  }

private:
  static constexpr size_t mostHiddenOps = 64, mostBytes = 1 << 16;
  /// Too few to spell what is withheld, should a printer try that by itself.
  static constexpr size_t mostBytesWithWeights = 512;
  /// After these, an op that cannot be printed is tried ever more rarely.
  static constexpr Id firstTries = 4;

  struct Known {
    bool isDone = false;
    /// Whether the form that was found holds only for a certain body.
    bool hidesBody = false;
    Id tries = 0;
  };

  struct Body {
    Ids shapes, wiring;
    /// Whether that is all that there is to say of it.
    bool isPlain = true;
  };

  __attribute__((noinline)) bool noteUnknown(Op *op, Id shape, bool isNew, Hash general) {
    if (!op->block || (isNew && isBeingBuilt(op)))
      return false;
    Ids repeats = repeatsOf(op);
    auto particular = [&]() -> Known & {
      Hash hash = general;
      Body body = known[general.value].hidesBody ? bodyOf(op, {}) : Body();
      for (const Ids &ids : {repeats, body.shapes, body.wiring})
        for (Id id : ids)
          hash.add(id);
      return hash.add(repeats.size()), known[hash.value];
    };
    Known &before = particular();
    if (before.isDone)
      return true;
    Id tries = ++before.tries;
    if ((tries > firstTries && (tries & (tries - 1))) || !print(op, shape))
      return tries >= firstTries;
    bool hidesBody = false;
    for (unsigned number = 0; number < op->regionCount && !form.text.empty(); ++number)
      hidesBody |= !form.showsRegion[number] && !op->region(number)->blocks().empty();
    if (Body body = hidesBody ? bodyOf(op, form.showsRegion) : Body(); body.isPlain)
      write(op, shape, repeats, body);
    known[general.value].hidesBody |= hidesBody;
    (hidesBody || !repeats.empty() ? particular() : known[general.value]).isDone = true;
    return true;
  }

  bool print(Op *op, Id shape) {
    if (std::exchange(contextsForgotten, tables.contextsForgotten) != tables.contextsForgotten)
      printers.clear(), hangs.clear();
    if (!hangs.find(op->name))
      Trial::watchNewFiles();
    if (hangs[op->name])
      return false;
    std::unique_ptr<Printer> &printer = printers[op->location->context()];
    if (!printer)
      printer = std::make_unique<Printer>(op->location->context());
    const PrinterSlots *slots = PrinterSlots::of(*printer, op->location);
    if (!slots)
      return false;
    bool hasWeights = tables.traitsOf(shape).hasWeights;
    if (!form.take(op, *printer, *slots, hasWeights ? mostBytesWithWeights : mostBytes)) {
      hangs[op->name] = Trial::hasHung();
      printer.reset(); // It may have been left in the middle of something.
      return false;
    }
    texts.clear();
    for (auto [subject, isType] : form.parts)
      texts.add(isType ? tables.printed(static_cast<Type>(subject), false)
                       : tables.printed(static_cast<const Attribute *>(subject), false));
    // Weights that did not come by a hole may have come in some other way.
    return !hasWeights || form.text.empty() ||
           anyOf(texts, [&](Id text) { return tables.hasWeights(text); });
  }

  void write(Op *op, Id shape, const Ids &repeats, const Body &body) {
    std::string entries;
    for (unsigned number = 0; number < op->regionCount; ++number) {
      Ids types = tables.typesOf(op->region(number)->arguments());
      std::string list(bound(types), 0);
      list.resize(put(list.data(), types) - list.data());
      (entries += number ? "," : "") += op->region(number)->blocks().empty() ? "null" : list;
    }
    out.event("syntax", shape, tables.typesOf(op->operandValues()), Json{quoted(form.text)}, texts,
              Id(op->successorCount), Json{"[" + entries + "]"}, repeats, body.shapes, body.wiring);
  }

  /// Builders put an op in its place first, and fill its regions afterwards.
  static bool isBeingBuilt(Op *op) {
    bool isEmpty = op->regionCount;
    op->forEachBlock([&](Block *block) { isEmpty &= block->ops().empty(); });
    return isEmpty;
  }

  static Ids repeatsOf(Op *op) {
    Ids firsts;
    if (op->operands().size() + op->successorCount < 2)
      return firsts;
    Map<const void *, Id> seen;
    bool repeats = false;
    auto add = [&](const void *item) {
      Id &first = seen[item];
      first ? repeats = true : first = firsts.size() + 1;
      firsts.add(first - 1);
    };
    for (Use<Value> &operand : op->operands())
      add(operand.used);
    for (Use<Block> &successor : op->successors())
      add(successor.used);
    return repeats ? firsts : Ids();
  }

  Body bodyOf(Op *op, const std::vector<bool> &isShown) {
    Body body;
    if (op->isSymbolTable()) // What it holds may have to stay out of the trace.
      return body.isPlain = false, body;
    Few<Value *> values;
    for (unsigned number = 0; number < op->regionCount; ++number) {
      Run<Block> blocks = op->region(number)->blocks();
      if (blocks.empty() || (number < isShown.size() && isShown[number]))
        continue;
      body.isPlain &= blocks.front() == blocks.back();
      values.addAll(blocks.front()->arguments());
      for (Op *inner : blocks.front()->ops()) {
        if (!(body.isPlain &= !inner->regionCount && body.shapes.size() < mostHiddenOps))
          return body;
        body.shapes.add(tables.shape(inner, shapeHash(inner)));
        for (Use<Value> &operand : inner->operands())
          body.wiring.add(
              (std::find(values.begin(), values.end(), operand.used) - values.begin() + 1) %
              (values.size() + 1));
        values.addAll(inner->results());
      }
    }
    return body;
  }

  Spool &out;
  Tables &tables;
  Form form;
  Ids texts;
  Map<uint64_t, Known> known;
  Map<void *, std::unique_ptr<Printer>> printers;
  Map<const OpName *, bool> hangs;
  uint64_t contextsForgotten = 0;
};

} // namespace rewritedbg
