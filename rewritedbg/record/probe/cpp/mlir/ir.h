// How MLIR lays out ops, blocks, regions and values.
#pragma once

#include "attributes.h"

namespace rewritedbg {

struct Block;

/// An op's or a block's place in its list, or the list itself.
struct Link {
  uintptr_t taggedPrev;
  Link *next;

  Link *prev() const { return untagged<Link>(taggedPrev); }
};

/// A stretch of a list of ops or blocks.
template <typename Item>
struct Run {
  struct Iterator {
    Link *link;

    Item *operator*() const { return Item::of(link); }
    void operator++() { link = link->next; }
    bool operator!=(Iterator other) const { return link != other.link; }
  };

  Link *first, *limit;

  static Run from(Item *first, Item *last) { return {&first->link, last->link.next}; }
  Iterator begin() const { return {first}; }
  Iterator end() const { return {limit}; }
  bool empty() const { return first == limit; }
  Item *front() const { return Item::of(first); }
  Item *back() const { return Item::of(limit->prev()); }
};

/// An operand or a successor.
template <typename Used>
struct Use {
  Use *next, **back;
  Op *owner;
  Used *used;
};

template <typename Used>
struct Uses {
  struct Iterator {
    Use<Used> *use;

    Use<Used> &operator*() const { return *use; }
    void operator++() { use = use->next; }
    bool operator!=(Iterator) const { return use; }
  };

  Use<Used> *first;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {}; }
  bool empty() const { return !first; }
};

struct Value {
  /// The first results lie just before their op, and the others, which are larger, before those.
  static constexpr unsigned nearResults = 6, nearBytes = 16, farBytes = 24;

  static constexpr ptrdiff_t distanceOfResult(unsigned number) {
    return number < nearResults ? nearBytes * (number + 1)
                                : nearBytes * nearResults + farBytes * (number - nearResults + 1);
  }

  Uses<Value> uses;
  uintptr_t typeAndKind;

  Type type() const { return untagged<const TypeStorage>(typeAndKind); }
  bool isArgument() const { return typeAndKind % 8 == 7; }

  /// Its place among its op's results or its block's arguments.
  unsigned number() const {
    unsigned kind = typeAndKind % 8;
    return kind < nearResults ? kind
           : isArgument()     ? at<unsigned>(this, 24)
                              : nearResults + at<unsigned>(this, 16);
  }

  /// Null for an argument.
  Op *op() const { return isArgument() ? nullptr : &at<Op>(this, distanceOfResult(number())); }

  // Of an argument.
  Block *block() const { return at<Block *>(this, 16); }
  Location location() const { return at<Location>(this, 32); }
};

using Values = Span<Value *const>;

struct ValueRange {
  void *base;
  size_t count;

  void addTo(Few<Value *> &values) const {
    for (size_t index = 0; index < count; ++index)
      values.add(mlir::valueAt(&base, index));
  }

  Few<Value *> listed() const {
    Few<Value *> values;
    addTo(values);
    return values;
  }
};

struct Region {
  Link list;
  Op *owner;

  Run<Block> blocks() { return {list.next, &list}; }
  /// Those of its first block.
  Values arguments();
};

struct Block {
  Uses<Block> uses;
  Link link;
  uintptr_t taggedRegion;

  static Block *of(Link *link) { return &at<Block>(link, -8); }
  static Block *holding(Link *ops) { return &at<Block>(ops, -measured.opsInBlock); }

  Region *region() const { return untagged<Region>(taggedRegion); }
  Op *parent() const { return region() ? region()->owner : nullptr; }
  Block *prev() const { return neighbour(link.prev()); }
  Block *next() const { return neighbour(link.next); }

  Link &list() const { return at<Link>(this, measured.opsInBlock); }
  Run<Op> ops() const { return {list().next, &list()}; }
  Values arguments() const { return at<StdVector<Value *const>>(&list(), sizeof(Link)).items(); }

private:
  Block *neighbour(Link *link) const {
    return region() && link != &region()->list ? of(link) : nullptr;
  }
};

inline Values Region::arguments() {
  return blocks().empty() ? Values() : blocks().front()->arguments();
}

struct OpName {
  Text text() const { return at<const Attribute *>(this, 8)->string(); }
  Text dialect() const { return text().substr(0, text().find('.')); }
};

struct Op {
  Link link;
  Block *block;
  Location location;
  uint32_t order, resultCount, successorCount;
  uint32_t regionCount : 23, hasOperands : 1, propertyWords : 8;
  const OpName *name;
  const Attribute *attributes;

  static Op *of(Link *link) { return &at<Op>(link, 0); }

  Op *parent() const { return block ? block->parent() : nullptr; }
  Op *prev() const { return neighbour(link.prev()); }
  Op *next() const { return neighbour(link.next); }

  Op *outermost() {
    Op *op = this;
    while (Op *parent = op->parent())
      op = parent;
    return op;
  }

  Value *result(unsigned number) const {
    return &at<Value>(this, -Value::distanceOfResult(number));
  }

  Few<Value *> results() const {
    Few<Value *> all;
    for (unsigned number = 0; number < resultCount; ++number)
      all.add(result(number));
    return all;
  }

  // After an op come the account of its operands, its properties, its successors and its regions.

  Span<Use<Value>> operands() const {
    return hasOperands ? Span<Use<Value>>{at<Use<Value> *>(this + 1, 8), at<uint32_t>(this + 1, 4)}
                       : Span<Use<Value>>();
  }

  Few<Value *> operandValues() const {
    Few<Value *> all;
    for (Use<Value> &operand : operands())
      all.add(operand.used);
    return all;
  }

  Span<const uint64_t> rawProperties() const {
    return {&at<uint64_t>(this + 1, 16 * hasOperands), propertyWords};
  }

  Span<Use<Block>> successors() const {
    return {&at<Use<Block>>(rawProperties().end(), 0), successorCount};
  }

  Region *region(unsigned number) const {
    Region *first = &at<Region>(successors().end(), 0);
    // Each region points back to its op, so the next such pointer tells how large they are.
    for (ptrdiff_t bytes = sizeof(Region); number && !measured.regionBytes; bytes += 8)
      if (at<Region>(first, bytes).owner == this)
        measured.regionBytes = bytes;
    return &at<Region>(first, number * measured.regionBytes);
  }

  template <typename Visit>
  void forEachBlock(const Visit &visit) const {
    for (unsigned number = 0; number < regionCount; ++number)
      for (Block *block : region(number)->blocks())
        visit(block);
  }

  template <typename Visit>
  void forEachChild(const Visit &visit) const {
    forEachBlock([&](Block *block) {
      for (Op *op : block->ops())
        visit(op);
    });
  }

  template <typename Visit>
  void forEachUser(const Visit &visit) const {
    for (unsigned number = 0; number < resultCount; ++number)
      for (Use<Value> &use : result(number)->uses)
        visit(use.owner);
  }

  /// Null if it has none.
  const Attribute *properties() const { return propertyWords ? mlir::propertiesOf(this) : nullptr; }

  uint64_t propertiesHash() const {
    return !propertyWords         ? 0
           : mlir::hashProperties ? mlir::hashProperties(this)
                                  : uint64_t(properties());
  }

  /// Empty if it is no symbol.
  Text symbolName() const {
    for (const Attribute *dictionary : {attributes, properties()})
      if (auto *name = dictionary ? dictionary->entry("sym_name") : nullptr;
          name && name->isString())
        return name->string();
    return {};
  }

  bool isSymbolTable() {
    return regionCount &&
           (mlir::nearestSymbolTable ? mlir::nearestSymbolTable(this) == this : !block);
  }

private:
  Op *neighbour(Link *link) const { return block && link != &block->list() ? of(link) : nullptr; }
};

inline bool isCast(const Op *op) {
  return op && op->name->text() == "builtin.unrealized_conversion_cast";
}

/// The driver puts this on some of its casts for a while.
inline bool isDriversMark(Text attributeName) {
  return attributeName == "__pure_type_conversion__";
}

} // namespace rewritedbg
