// The ops that dying code has at hand, found by their addresses in its registers and its frames.
#pragma once

#include "../x86_64/registers.h"
#include "mirror.h"

namespace rewritedbg {

class Holdings {
public:
  /// A signal handler calls it, so it takes no memory.
  static void write(Spool &out, Mirror &mirror, const Sites &sites, Death death) {
    Holdings found(mirror);
    survives([&] { found.read(sites, death); });
    if (found.all.count)
      out.event("held", found.all.ids(), found.inRegisters.ids());
  }

private:
  /// Each once, and only the first few.
  struct List {
    Id items[24];
    size_t count = 0;

    Span<const Id> ids() const { return {items, count}; }
    bool isFull() const { return count == std::size(items); }

    void add(Id id) {
      if (id && !isFull() && std::find(items, items + count, id) == items + count)
        items[count++] = id;
    }
  };

  explicit Holdings(Mirror &mirror) : mirror(mirror) {}

  /// A frame's registers come before its slots, in which an earlier call may have left anything.
  void read(const Sites &sites, Death death) {
    const Address *inner = nullptr;
    sites.forEachDyingFrame(death, [&](const StackFrame &frame) {
      if (inner && frame.slot - inner < mostWords)
        for (const Address *slot = inner + 1; slot < frame.slot; ++slot)
          all.add(idAt(*slot));
      inner = sites.files.isProbes(frame.address) ? nullptr : frame.slot;
      if (inner)
        forEachRegister(frame.context, frame.isInterrupted, [&](Address word) {
          Id id = idAt(word);
          all.add(id), inRegisters.add(id);
        });
      return !all.isFull();
    });
  }

  Id idAt(Address word) {
    Op *op = word % 8 ? nullptr : ownerOf(word);
    return op ? mirror.find(op)->id : 0;
  }

  /// The op that a word points to, or to one of whose results or operands. It may be any number.
  Op *ownerOf(Address word) {
    auto known = [&](Address address) {
      Op *op = reinterpret_cast<Op *>(address);
      return mirror.has(op) ? op : nullptr;
    };
    if (Op *op = known(word))
      return op;
    for (unsigned number = 0; number < Value::nearResults; ++number)
      if (Op *op = known(word + Value::distanceOfResult(number)); op && number < op->resultCount)
        return op;
    for (Address back = sizeof(Op); back < farthestOperand; back += 8)
      if (Op *op = known(word - back))
        return word - Address(op->operands().begin()) < op->operands().size() * sizeof(Use<Value>)
                   ? op
                   : nullptr;
    return nullptr;
  }

  static constexpr size_t farthestOperand = 512;
  static constexpr ptrdiff_t mostWords = 1 << 13;

  Mirror &mirror;
  List all, inRegisters;
};

} // namespace rewritedbg
