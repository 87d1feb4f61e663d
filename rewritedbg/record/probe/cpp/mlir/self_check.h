// Measures what differs between builds, and checks the other layouts on the first IR that turns
// up: against the pointers that lead back, and against what MLIR's own printer says.
#pragma once

#include "printing.h"

namespace rewritedbg {

class SelfCheck {
public:
  /// What does not fit; null if all does. It may fault, which says the same.
  static const char *misfit(Op *module) {
    SelfCheck check;
    if (!measureKinds(module->attributes))
      return "attributes";
    if (!module->regionCount || module->region(0)->owner != module)
      return "ops";
    if (!measureBlocks(module->region(0)->blocks().front()))
      return "blocks";
    if (!check.holdsTogether(module))
      return "the links between ops";
    Printer print(module->attributes->context());
    for (Op *op : check.samples.empty() ? Few<Op *>{module} : check.samples) {
      if (!printsAsRead(op, print))
        return "what its printer says of an op";
      if (!isWhereItSays(op->location, print))
        return "locations";
    }
    return nullptr;
  }

  /// There is nothing to measure in an op with no block.
  static bool canUse(Op *module) {
    return module->regionCount && !module->region(0)->blocks().empty();
  }

private:
  static bool measureKinds(const Attribute *dictionary) {
    for (ptrdiff_t offset = 112; offset < 256; offset += 8)
      if (auto &name = at<StringRef>(dictionary->kind, offset);
          name.size == Attribute::dictionaryKind.size() && Text(name) == Attribute::dictionaryKind)
        return measured.kindName = offset, true;
    return false;
  }

  static bool measureBlocks(Block *block) {
    for (ptrdiff_t offset = sizeof(Block); offset < 64; offset += 8) {
      Link &list = at<Link>(block, offset);
      if (list.next && list.next->prev() == &list &&
          (list.next == &list || Op::of(list.next)->block == block))
        return measured.opsInBlock = offset, true;
    }
    return false;
  }

  bool holdsTogether(Op *op) {
    bool holds = true;
    for (unsigned number = 0; number < op->resultCount; ++number)
      holds &= op->result(number)->op() == op && op->result(number)->number() == number;
    for (Use<Value> &operand : op->operands())
      holds &= operand.owner == op && (!operand.used || *operand.back == &operand);
    for (Use<Block> &successor : op->successors())
      holds &= successor.owner == op;
    op->forEachBlock([&](Block *block) {
      holds &= block->parent() == op;
      unsigned number = 0;
      for (Value *argument : block->arguments())
        holds &= argument->block() == block && argument->number() == number++;
      for (Op *inner : block->ops())
        if (holds && opsLeft-- > 0)
          holds &= inner->block == block && holdsTogether(inner);
        else
          break;
    });
    // Printing an op costs as much as its whole function, so two must do: any, and one that uses.
    if (!op->regionCount && (samples.empty() || (samples.size() == 1 && !op->operands().empty())))
      samples.add(op);
    return holds;
  }

  static bool printsAsRead(Op *op, Printer &print) {
    PrintingFlags flags;
    mlir::useGenericForm(&flags, true);
    if (mlir::useLocalScope)
      mlir::useLocalScope(&flags, true);
    if (mlir::elideLargerThan)
      mlir::elideLargerThan(&flags, 0);
    std::string text = Stream::of([&](Stream *to) { mlir::printOp(op, to, &flags); });
    size_t next = 0;
    auto follows = [&](const std::string &piece) {
      return next != text.npos && (next = text.find(piece, next)) != text.npos;
    };
    follows('"' + std::string(op->name->text()) + "\"("), follows(" : (");
    if (mlir::useLocalScope) { // Otherwise types go by their aliases.
      for (Use<Value> &operand : op->operands())
        if (operand.used)
          follows(print(operand.used->type()).substr(0, 8));
      for (Value *result : op->results())
        follows(print(result->type()).substr(0, 8));
    }
    return next != text.npos;
  }

  static bool isWhereItSays(Location location, Printer &print) {
    auto [file, line, column] = location->place();
    std::string wanted = "\":" + std::to_string(line) + ":" + std::to_string(column);
    return !column || (file->isString() && print(location).find(wanted) != Text::npos);
  }

  int opsLeft = 500;
  Few<Op *> samples;
};

} // namespace rewritedbg
