// Which node stands for each op and block that is alive.
#pragma once

#include "address_map.h"
#include "layout.h"

namespace rewritedbg {

class Nodes {
public:
  Node *find(const Op *op) {
    Node *node = nodes.lookup(op);
    return node && node->op == op ? node : nullptr;
  }

  Label *find(const Block *block) {
    Node *node = nodes.lookup(block);
    return node && node->block() == block ? static_cast<Label *>(node) : nullptr;
  }

  template <typename Subject>
  bool has(Subject *subject) {
    Node *node = subject ? find(subject) : nullptr;
    return node && node->written;
  }

  /// A node that need not be in the trace yet.
  Node &node(Op *op) {
    Node *&node = nodes[op];
    if (!node || node->op != op)
      (node = new (memory.allocate<Node>()) Node)->op = op;
    return *node;
  }

  Label &node(Block *block) {
    Node *&node = nodes[block];
    if (!node || node->block() != block)
      node = new (memory.allocate<Label>()) Label(block);
    return *static_cast<Label *>(node);
  }

  /// With all that it holds, which is about to be freed with it.
  void forget(Op *op) {
    if (find(op)) {
      unbind(op);
      op->forEachBlock([&](Block *block) { forget(block); });
    }
  }

  void forget(Block *block) {
    if (find(block)) {
      unbind(block);
      for (Op *op : block->ops())
        forget(op);
    }
  }

  /// Lets a node stand for another op, which has just taken the place of its own.
  void rebind(Node &node, Op *op) {
    unbind(op);
    unbind(node.op);
    (nodes[op] = &node)->op = op;
  }

protected:
  void clear() {
    nodes.clear();
    memory.clear();
  }

  void unbind(Op *op) {
    if (op && find(op))
      std::exchange(nodes[op], nullptr)->op = nullptr;
  }

  void unbind(Block *block) {
    static_cast<Label *>(std::exchange(nodes[block], nullptr))->subject = nullptr;
  }

  Arena memory;

private:
  AddressMap<Node> nodes{memory};
};

} // namespace rewritedbg
