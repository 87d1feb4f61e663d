// Writes the state of an op or a block: when it is new, and when it has changed in place.
#pragma once

#include "nodes.h"
#include "tables.h"

namespace rewritedbg {

/// As `Operation::getUsers`, whose iterator is several calls into MLIR for each use.
template <typename Function>
void forEachUser(Operation *op, Function visit) {
  for (unsigned index = 0; index < op->getNumResults(); ++index)
    for (OpOperand &use : op->getResult(index).getUses())
      visit(use.getOwner());
}

class States : public Nodes {
public:
  States(Spool &out, Tables &tables) : layout(out), out(out), tables(tables) {}

  Layout layout;
  /// The nodes that were written since this was last cleared.
  std::vector<Node *> made;
  /// Ops that came to use a value after it was replaced.
  std::vector<Node *> lateUsers;
  /// For each cast that is followed, where to list the ops that are written as its users.
  DenseMap<Node *, SmallVectorImpl<Node *> *> usersOf;

  void clear() {
    Nodes::clear();
    layout.clear();
    made.clear();
    lateUsers.clear();
    doubtful.clear();
  }

  /// Writes the state of an op or a block if it changed in place.
  void refresh(Node &node) {
    if (node.block())
      return refreshArguments(static_cast<Label &>(node));
    if (!node.op || !node.written)
      return;
    State state = look(node.op);
    if (state.fingerprint == node.fingerprint)
      return;
    Id oldShape = node.shape;
    uint32_t oldReferences = node.references;
    Ids operands, successors;
    take(node, state, operands, successors);
    if (node.shape != oldShape || node.references != oldReferences)
      layout.change("modify", node.id, node.shape, operands, successors);
  }

protected:
  void write(Node &node, Node &after) {
    id(node);
    if (node.isLabel) {
      auto [values, types] = takeArguments(static_cast<Label &>(node));
      layout.change("block", node.id, after.id, values, types);
      for (Operation *branch : node.block()->getUsers())
        doubt(branch);
    } else {
      Ids operands, successors, results;
      take(node, look(node.op), operands, successors);
      for (unsigned index = 0; index < node.op->getNumResults(); ++index)
        results.push_back(node.firstResult + index);
      Tables::Place at = tables.place(node.op->getLoc());
      layout.change("op", node.id, after.id, node.shape, results, operands, successors, at.file,
                    at.line, at.column);
      forEachUser(node.op, [&](Operation *user) { doubt(user); });
      addRegions(node);
    }
    node.written = true;
    Layout::link(node, after);
    made.push_back(&node);
  }

  Id valueId(Value value, Node *user) {
    if (!value)
      return missingValue();
    if (auto result = dyn_cast<OpResult>(value)) {
      Node &owner = mention(node(result.getOwner()));
      if (owner.givesWay && user)
        lateUsers.push_back(user);
      if (owner.isFollowed && user)
        usersOf[&owner]->push_back(user);
      return owner.firstResult + result.getResultNumber();
    }
    auto argument = cast<BlockArgument>(value);
    Label &label = node(argument.getOwner());
    if (mention(label).givesWay && user)
      lateUsers.push_back(user);
    unsigned index = argument.getArgNumber();
    if (index >= label.arguments.size() || label.arguments[index].value != value)
      refreshArguments(label);
    return index < label.arguments.size() ? label.arguments[index].id : missingValue();
  }

  Spool &out;
  /// Nodes that events refer to and do not yet define, and ops that may have changed unnoticed.
  SmallVector<Node *> owed, doubtful;

private:
  Id id(Node &node) {
    if (!node.id) {
      node.id = out.shared->nodes + 1;
      out.shared->nodes += 1 + (node.op ? node.op->getNumRegions() : 0);
      node.firstResult = out.shared->values + 1;
      out.shared->values += node.op ? node.op->getNumResults() : 0;
    }
    return node.id;
  }

  struct State {
    Hash shape;
    uint64_t fingerprint;
  };

  static State look(Operation *op) {
    Hash shape = shapeHash(op), all = shape;
    for (OpOperand &operand : op->getOpOperands())
      all.add(operand.get().getAsOpaquePointer());
    for (BlockOperand &successor : op->getBlockOperands())
      all.add(successor.get());
    return {shape, all.value};
  }

  /// Takes an op's state as the trace's, and gives its operands and successors.
  void take(Node &node, State state, Ids &operands, Ids &successors) {
    Hash references;
    for (OpOperand &operand : node.op->getOpOperands())
      references.add(operands.emplace_back(valueId(operand.get(), &node)));
    for (BlockOperand &successor : node.op->getBlockOperands())
      if (successor.get())
        references.add(successors.emplace_back(mention(this->node(successor.get())).id));
    node.shape = tables.shape(node.op, state.shape);
    node.fingerprint = state.fingerprint;
    node.references = references.value;
  }

  void addRegions(Node &node) {
    unsigned count = node.op->getNumRegions();
    node.regions = count ? memory.Allocate<Node>(count) : nullptr;
    for (unsigned index = 0; index < count; ++index) {
      Node *anchor = new (node.regions + index) Node;
      anchor->prev = anchor->next = anchor;
      anchor->id = node.id + 1 + index;
    }
  }

  /// Something new may have the address of what this op used before, and so go unnoticed.
  void doubt(Operation *user) {
    if (Node *node = find(user); node && node->fingerprint) {
      node->fingerprint = 0;
      doubtful.push_back(node);
    }
  }

  std::pair<Ids, Ids> takeArguments(Label &label) {
    llvm::SmallDenseMap<Value, Id, 8> known;
    for (Label::Argument &argument : label.arguments)
      known[argument.value] = argument.id;
    if (unsigned count = label.block()->getNumArguments(); count > label.arguments.size())
      label.arguments = {memory.Allocate<Label::Argument>(count), count};
    else
      label.arguments = label.arguments.take_front(count);
    Ids values;
    for (auto [argument, kept] : llvm::zip(label.block()->getArguments(), label.arguments)) {
      Id id = known.lookup(argument);
      if (!id) {
        id = ++out.shared->values;
        for (Operation *user : argument.getUsers())
          doubt(user);
      }
      kept = {argument, argument.getType(), values.emplace_back(id)};
    }
    return {values, tables.printed(TypeRange(label.block()->getArguments()))};
  }

  void refreshArguments(Label &label) {
    auto same = [](BlockArgument real, const Label::Argument &known) {
      return known.value == real && known.type == real.getType();
    };
    auto real = label.block()->getArguments();
    if (std::equal(real.begin(), real.end(), label.arguments.begin(), label.arguments.end(), same))
      return;
    auto [values, types] = takeArguments(label);
    if (label.written)
      layout.change("arguments", label.id, values, types);
  }

  Node &mention(Node &node) {
    id(node);
    if (!node.written)
      owed.push_back(&node);
    return node;
  }

  /// What a faulty pattern's null operand is shown as.
  Id missingValue() {
    if (!missing) {
      out.event("shape", "null.value", Ids{tables.printed(Type())});
      Id shape = ++out.shared->shapes, op = ++out.shared->nodes;
      out.event("op", op, Id(0), shape, Ids{missing = ++out.shared->values});
    }
    return missing;
  }

  Tables &tables;
  Id missing = 0;
};

} // namespace rewritedbg
