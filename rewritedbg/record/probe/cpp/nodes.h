// Which node stands for each op and block that is alive.
#pragma once

#include "address_map.h"
#include "layout.h"

namespace rewritedbg {

class Nodes {
public:
  Node *find(Operation *op) const { return ops.lookup(op); }
  Label *find(Block *block) const { return labels.lookup(block); }

  template <typename Subject>
  bool has(Subject *subject) const {
    Node *node = subject ? find(subject) : nullptr;
    return node && node->written;
  }

  /// A node that need not be in the trace yet.
  Node &node(Operation *op) {
    Node *&node = ops[op];
    if (!node)
      (node = new (memory.Allocate<Node>()) Node)->op = op;
    return *node;
  }

  Label &node(Block *block) {
    Label *&label = labels[block];
    if (!label) {
      (label = new (memory.Allocate<Label>()) Label)->block = block;
      label->isLabel = true;
    }
    return *label;
  }

  void forget(Operation *op) {
    if (find(op))
      std::exchange(ops[op], nullptr)->op = nullptr;
  }

  void forget(Block *block) {
    if (find(block))
      std::exchange(labels[block], nullptr)->block = nullptr;
  }

  /// Lets a node stand for another op, which has just taken the place of its own.
  void rebind(Node &node, Operation *op) {
    forget(op);
    forget(node.op);
    (ops[op] = &node)->op = op;
  }

protected:
  void clear() {
    ops.clear();
    labels.clear();
    memory.Reset();
  }

  Arena memory;

private:
  AddressMap<Operation, Node> ops{memory};
  AddressMap<Block, Label> labels{memory};
};

} // namespace rewritedbg
