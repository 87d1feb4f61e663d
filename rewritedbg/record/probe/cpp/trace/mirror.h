// Compares the IR as the trace has it with the real IR, and writes what differs.
#pragma once

#include "states.h"

namespace rewritedbg {

class Mirror : public States {
public:
  using States::States;

  /// If it is set, other functions and globals are left out of the trace.
  std::string onlyFunction;
  /// The module that the mirror is of; what is around it is never looked at. The modules that a
  /// pass makes for its own use are in the mirror too.
  Op *top = nullptr;
  /// Counts the ops that comparing comes across.
  Id opsSeen = 0;

  /// The ids of values, for an event that is not about the IR's own state.
  Ids ids(Values values) {
    Ids ids;
    for (Value *value : values)
      ids.add(valueId(value, nullptr));
    finish();
    return ids;
  }

  Id id(Value *value) { return ids({&value, 1})[0]; }

  Op *moduleOf(Op *op) const {
    while (op != top && op->parent())
      op = op->parent();
    return op;
  }

  /// Makes sure that an op is in the trace. Null if it is left out.
  Node *place(Op *op) {
    if (Node *known = find(op); known && known->written)
      return known;
    if (op == top)
      return &put(node(op), layout.outside);
    if (isLeftOut(op) || (op->block && !place(op->block)))
      return nullptr;
    return has(op) ? find(op) : &put(node(op), before(op));
  }

  Node *place(Block *block) {
    Op *parent = block->parent();
    if (!has(block) && parent && !place(parent))
      return nullptr;
    if (!has(block))
      putWhole(block);
    return find(block);
  }

  /// The node that an op or a block has before it in the trace.
  Node &before(Op *op) {
    for (Op *other = op->prev(); other; other = other->prev())
      if (Node *node = find(other); node && node->stands())
        return *node;
    Node *label = op->block ? find(op->block) : nullptr;
    return label && label->stands() ? *label : layout.outside;
  }

  Node &before(Block *block) {
    for (Block *other = block->prev(); other; other = other->prev())
      if (Node *label = find(other); label && label->stands()) {
        Node *last = other->ops().empty() ? label : find(other->ops().back());
        return last && last->stands() ? *last : before(other->ops().back());
      }
    Op *parent = block->parent();
    for (unsigned number = 0; has(parent) && number < parent->regionCount; ++number)
      if (parent->region(number) == block->region())
        return find(parent)->regions[number];
    return layout.outside;
  }

  /// Writes a new node, with all that it holds, or moves a known one.
  Node &put(Node &node, Node &after) {
    if (node.written) {
      layout.move(node, after, makingSite);
      return node;
    }
    write(node, after);
    if (node.regions)
      syncRegions(node);
    return node;
  }

  /// Puts an op unless it is left out. Returns the last node that is now in its place.
  Node &put(Op *op, Node &after) {
    Node *node = expected(op, after);
    return node ? put(*node, after) : after;
  }

  /// Puts a block's label and its ops.
  void putWhole(Block *block) {
    Node *last = &put(node(block), before(block));
    if (!block->ops().empty() && last->next->op == block->ops().front())
      return; // The label went in before ops that were there already.
    for (Op *op : block->ops())
      last = &put(op, *last);
  }

  /// Brings an op and all that it holds up to date.
  void sync(Op *op) {
    bool wasKnown = has(op);
    if (Node *node = place(op); node && wasKnown) {
      refresh(*node);
      syncRegions(*node);
    }
    for (Node *node : std::exchange(doubtful, {}))
      if (node->stands() && !node->replaced)
        refresh(*node);
    finish();
  }

  /// Writes whatever the events so far refer to and do not define.
  void finish() {
    if (!owed.empty() || !strays.empty())
      return catchUp();
    layout.finishMove();
  }

  /// An op or a block is about to be freed, and its address may then be used again.
  void freeing(Op *op) {
    if (Node *node = find(op)) {
      for (unsigned number = 0; number < op->resultCount; ++number)
        orphanUsers(op->result(number), node->written ? node->firstResult + number : 0);
      forget(op);
    }
  }

  void freeing(Block *block) {
    if (find(block)) {
      forget(block);
      for (Use<Block> &branch : block->uses)
        node(branch.owner).isOrphan = true;
    }
  }

  /// Whether what MLIR says of an op may go in the trace. It may print all that the op holds.
  bool mayQuote(Op *op) { return onlyFunction.empty() || (has(op) && !op->isSymbolTable()); }

  /// A function that is left out is taken in if it is made to hold the recorded one's body.
  bool adopt(Op *op, Run<Block> body) {
    bool isFresh =
        op->regionCount && !op->symbolName().empty() && op->parent() && has(op->parent());
    op->forEachBlock(
        [&](Block *block) { isFresh &= block->ops().empty() || contains(body, block); });
    if (isFresh)
      wanted[digest(op->symbolName())] = true;
    return isFresh && place(op);
  }

  bool isLeftOut(Op *op) {
    if (onlyFunction.empty() || op->resultCount || !op->parent() || op->isSymbolTable())
      return false;
    Text name = op->regionCount || op->operands().empty() ? op->symbolName() : "";
    if (!name.empty() && !std::exchange(functions[digest(name)], true))
      out.notice("function", Json{quoted(name)});
    return !name.empty() && name != onlyFunction && !wanted.find(digest(name)) &&
           op->parent()->isSymbolTable();
  }

private:
  void catchUp() {
    while (!owed.empty()) {
      Node *node = owed.back();
      owed.pop_back();
      if (node->op ? !place(node->op) : node->block() && !place(node->block()))
        writeStandIn(*node);
    }
    layout.finishMove();
    for (Node *node : strays)
      if (std::exchange(node->stray, false))
        layout.erase(node);
    strays.clear();
  }

  /// An op's node, looked for first where it is likeliest to be. Null if the op is left out.
  Node *expected(Op *op, Node &after) {
    if (after.next->op == op)
      return after.next;
    if (Node *next = layout.nextToMove(); next && next->op == op)
      return next;
    return isLeftOut(op) && !has(op) ? nullptr : &node(op);
  }

  /// Comparing waits for memory most of the time, so this fetches the ops that come next.
  struct Lookahead {
    explicit Lookahead(Node &anchor) : at(anchor.next) {
      for (int count = 0; count < 6; ++count)
        advance();
    }

    void advance() {
      for (bool isLabel = true; isLabel && at && at->written; at = at->next) {
        isLabel = at->isLabel;
        char *memory = isLabel ? (char *)at->block() : (char *)at->op;
        for (int offset : {-16, 48, 112, 176}) // Results come before an op, operands after it.
          __builtin_prefetch(memory + offset);
        __builtin_prefetch(at + 8); // Nodes that were made in a row are mostly visited so too.
      }
    }

    Node *at;
  };

  void syncRegions(Node &parent) {
    for (unsigned number = 0; number < parent.op->regionCount; ++number) {
      Region *region = parent.op->region(number);
      Node *anchor = &parent.regions[number], *last = anchor;
      Lookahead lookahead(*anchor);
      for (Block *block : region->blocks()) {
        last = &syncNode(last->next->block() == block ? *last->next : node(block), *last, region);
        for (Op *op : block->ops())
          if (Node *node = (++opsSeen, lookahead.advance(), expected(op, *last)))
            last = &syncNode(*node, *last, region);
      }
      for (last = last->next; last != anchor; last = last->next)
        markStray(*last);
    }
  }

  Node &syncNode(Node &node, Node &after, Region *region) {
    if (!node.written)
      return put(node, after);
    // Step over what has left, so that the node is not taken to have moved past it.
    Node *last = &after;
    while (last->next != &node && node.stands() && hasLeft(*last->next, node, region))
      markStray(*(last = last->next));
    layout.move(node, *last);
    refresh(node);
    if (node.regions)
      syncRegions(node);
    return node;
  }

  static bool hasLeft(Node &node, Node &wanted, Region *region) {
    if (!node.written) // The region's anchor.
      return false;
    Block *block = node.op ? node.op->block : node.block();
    return !block || block->region() != region || node.next == &wanted;
  }

  /// It is erased unless it turns up elsewhere.
  void markStray(Node &node) {
    node.stray = true;
    strays.push_back(&node);
  }

  std::vector<Node *> strays;
  /// The names that were met, and the others that the recorded function has come to have.
  Map<uint64_t, bool> functions, wanted;
};

} // namespace rewritedbg
