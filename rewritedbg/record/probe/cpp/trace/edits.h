// Follows each insertion, move and removal during a conversion, whoever makes it.
//
// MLIR's lists tell of an arrival before it has a place, so each is written only when the next
// edit or step comes.
#pragma once

#include "mirror.h"

namespace rewritedbg {

class Edits {
public:
  Edits(Mirror &mirror, Sites &sites) : mirror(mirror), layout(mirror.layout), sites(sites) {}

  void arriving(Op *first, Op *last, Block *destination) {
    // A new block that takes the tail of the one before it is just a label in the middle.
    bool splits = destination == blocks.first && destination == blocks.second &&
                  destination->ops().empty() && last->block && last->block == destination->prev() &&
                  !last->next();
    if (!splits && ops != std::pair(first, last)) { // One move may pass through several hooks.
      settle();
      ops = {first, last};
      site = sites.here();
    }
  }

  /// A region's blocks come one by one, so their move is left open for the next to join.
  void arriving(Block *first, Block *last) {
    blocks.first ? settleBlocks(std::exchange(blocks, {})) : settle();
    blocks = {first, last};
    site = first->ops().empty() ? 0 : sites.here();
  }

  void leaving(Op *op) {
    settle();
    if (Node *node = mirror.find(op); node && node->stands())
      layout.erase(node, sites.here());
  }

  void leaving(Block *block) {
    settle();
    Id site = sites.here();
    for (Op *op : block->ops())
      layout.erase(mirror.find(op), site);
    layout.erase(mirror.find(block), site);
  }

  void settle() {
    if (ops.first)
      settleOps(std::exchange(ops, {}));
    else if (blocks.first)
      settleBlocks(std::exchange(blocks, {}));
    mirror.finish();
  }

  void clear() { ops = {}, blocks = {}; }

private:
  void settleOps(std::pair<Op *, Op *> ends) {
    Setting making(mirror.makingSite, site);
    auto [first, last] = ends;
    Block *block = first->block;
    Node *label = !block ? nullptr : mirror.has(first) ? mirror.place(block) : mirror.find(block);
    if (!label || !label->stands()) {
      for (Op *op : Run<Op>::from(first, last)) {
        layout.erase(mirror.find(op));
        if (block && !label) // It has gone into a function that is left out.
          mirror.forget(op);
      }
      return;
    }
    Node *after = &mirror.before(first), *next = after->next;
    if (next->op == first)
      return;
    if (first != last && next->block() && next->block()->ops().empty() && next->next->op == first &&
        mirror.has(last))
      return layout.move(*next, *mirror.find(last)); // Two blocks merged: only a label moves.
    for (Op *op : Run<Op>::from(first, last))
      after = &mirror.put(op, *after);
  }

  void settleBlocks(std::pair<Block *, Block *> ends) {
    Setting making(mirror.makingSite, site);
    Op *parent = ends.first->parent();
    if (!mirror.has(parent) && !mirror.has(ends.first))
      return;
    Run<Block> arrived = Run<Block>::from(ends.first, ends.second);
    bool isLeftOut = parent && !mirror.place(parent) && !mirror.adopt(parent, arrived);
    for (Block *block : arrived)
      isLeftOut ? leaving(block), mirror.forget(block) : mirror.putWhole(block);
  }

  Mirror &mirror;
  Layout &layout;
  Sites &sites;
  /// What brought in the ops or the blocks that are arriving.
  Id site = 0;
  std::pair<Op *, Op *> ops;
  std::pair<Block *, Block *> blocks;
};

} // namespace rewritedbg
