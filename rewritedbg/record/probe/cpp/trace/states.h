// Writes the state of an op or a block: when it is new, and when it has changed in place.
#pragma once

#include "../printing/syntaxes.h"
#include "nodes.h"
#include "tables.h"

namespace rewritedbg {

class States : public Nodes {
public:
  States(Spool &out, Tables &tables) : layout(out), out(out), tables(tables) {}

  Layout layout;
  /// The nodes that were written since this was last cleared.
  std::vector<Node *> made;
  /// Ops that came to use a value after it was replaced.
  std::vector<Node *> lateUsers;
  /// For each cast that is followed, where to list the ops that are written as its users.
  Map<Node *, Few<Node *> *> usersOf;
  /// The site of the ops that are written meanwhile.
  Id makingSite = 0;

  void clear() {
    Nodes::clear();
    layout.clear();
    made.clear();
    lateUsers.clear();
    doubtful.clear();
    owed.clear();
    usersOf.clear();
    freedValues.clear();
  }

  /// Whether the events so far define all that they refer to.
  bool isWhole() const { return owed.empty(); }

  /// Writes the state of an op or a block if it changed in place.
  void refresh(Node &node, Id site = 0) {
    if (node.block())
      return refreshArguments(static_cast<Label &>(node));
    if (!node.op || !node.written)
      return;
    if (State state = look(node.op); state.fingerprint != node.fingerprint)
      modify(node, state, site);
  }

  /// A value is about to be freed. A faulty pattern may have left it users, which must not follow
  /// it.
  void orphanUsers(Value *value, Id id) {
    for (Use<Value> &use : value->uses) {
      node(use.owner).isOrphan = true;
      freedValues[value] = id;
    }
  }

  void cloned(Op *original, Op *clone) {
    if (Node *known = find(original); known && !has(clone))
      node(clone).original = known->written ? known->id : known->original;
  }

protected:
  void write(Node &node, Node &after) {
    id(node);
    if (node.isLabel) {
      Ids values = takeArguments(static_cast<Label &>(node));
      layout.change("block", node.id, after.id, values, tables.typesOf(node.block()->arguments()));
      for (Use<Block> &branch : node.block()->uses)
        doubt(branch.owner);
    } else {
      Ids operands, successors, results;
      Id original = node.original;
      take(node, look(node.op), operands, successors);
      for (unsigned index = 0; index < node.op->resultCount; ++index)
        results.add(node.firstResult + index);
      Tables::Place at = tables.place(node.op->location);
      node.isLocated = at.line;
      auto create = [&](auto... more) {
        layout.change("op", node.id, after.id, node.shape, results, operands, successors, at.file,
                      at.line, at.column, more...);
      };
      original || makingSite ? create(original, makingSite) : create();
      node.op->forEachUser([&](Op *user) { doubt(user); });
      addRegions(node);
    }
    node.written = true;
    Layout::link(node, after);
    made.push_back(&node);
  }

  /// Defines the values of an op or a block that is left out, once something has referred to them.
  void writeStandIn(Node &node) {
    if (Block *block = node.block()) {
      Ids values = takeArguments(static_cast<Label &>(node));
      layout.change("block", node.id, Id(0), values, tables.typesOf(block->arguments()));
      unbind(block);
    } else {
      Ids results;
      for (unsigned index = 0; index < node.op->resultCount; ++index)
        results.add(node.firstResult + index);
      out.event("shape", "unrecorded.op", tables.typesOf(node.op->results()));
      layout.change("op", node.id, Id(0), ++out.counts.shapes, results);
      unbind(node.op);
    }
  }

  Id valueId(Value *value, Node *user) {
    if (!value)
      return missingValue();
    if (Id *id = user && user->isOrphan ? freedValues.find(value) : nullptr;
        id && !isUsedBy(value, user))
      return *id ? *id : missingValue();
    Op *op = value->op();
    Node &owner = mention(op ? node(op) : node(value->block()));
    if (owner.givesWay && user)
      lateUsers.push_back(user);
    if (owner.isFollowed && user)
      usersOf[&owner]->add(user);
    unsigned index = value->number();
    if (op)
      return owner.firstResult + index;
    Label &label = static_cast<Label &>(owner);
    if (index >= label.arguments.size() || label.arguments[index].value != value)
      refreshArguments(label);
    return index < label.arguments.size() ? label.arguments[index].id : missingValue();
  }

  Spool &out;
  /// Nodes that events refer to and do not yet define, and ops that may have changed unnoticed.
  std::vector<Node *> owed, doubtful;

private:
  Id id(Node &node) {
    if (!node.id) {
      node.id = out.counts.nodes + 1;
      out.counts.nodes += 1 + (node.op ? node.op->regionCount : 0);
      node.firstResult = out.counts.values + 1;
      out.counts.values += node.op ? node.op->resultCount : 0;
    }
    return node.id;
  }

  struct State {
    Hash shape;
    uint64_t fingerprint;
  };

  static State look(const Op *op) {
    Hash shape = shapeHash(op), all = shape;
    all.add(op->location);
    for (Use<Value> &operand : op->operands())
      all.add(operand.used);
    for (Use<Block> &successor : op->successors())
      all.add(successor.used);
    Syntaxes::addRegions(all, op);
    return {shape, all.value};
  }

  void modify(Node &node, State state, Id site) {
    Id oldShape = node.shape;
    uint32_t oldReferences = node.references;
    Ids operands, successors;
    take(node, state, operands, successors);
    if (node.shape != oldShape) // The types of their operands may be others now.
      node.op->forEachUser([&](Op *user) { doubt(user); });
    if (node.shape != oldShape || node.references != oldReferences)
      layout.change("modify", node.id, node.shape, operands, successors, site);
    if (Tables::Place at = tables.place(node.op->location); bool(at.line) != node.isLocated) {
      node.isLocated = at.line;
      layout.change("locate", node.id, at.file, at.line, at.column);
    }
  }

  /// Takes an op's state as the trace's, and gives its operands and successors.
  void take(Node &node, State state, Ids &operands, Ids &successors) {
    Hash references;
    for (Use<Value> &operand : node.op->operands())
      references.add(operands.add(valueId(operand.used, &node)));
    for (Use<Block> &successor : node.op->successors())
      if (successor.used && (!node.isOrphan || find(successor.used)))
        references.add(successors.add(mention(this->node(successor.used)).id));
    node.shape = tables.shape(node.op, state.shape);
    node.fingerprint = state.fingerprint;
    node.references = references.value;
    if (!node.isOrphan && !syntaxes.note(node.op, node.shape, !node.written))
      node.fingerprint = 0;
  }

  /// Whether a live value has taken the place of a freed one, in memory and as the op's operand.
  bool isUsedBy(Value *value, Node *user) {
    bool isLive = value->isArgument() ? has(value->block()) : has(value->op());
    return isLive && anyOf(value->uses, [&](Use<Value> &use) { return use.owner == user->op; });
  }

  void addRegions(Node &node) {
    unsigned count = node.op->regionCount;
    node.regions = count ? memory.allocate<Node>(count) : nullptr;
    for (unsigned index = 0; index < count; ++index) {
      Node *anchor = new (node.regions + index) Node;
      anchor->prev = anchor->next = anchor;
      anchor->id = node.id + 1 + index;
    }
  }

  /// Something new may have the address of what this op used before, and so go unnoticed.
  void doubt(Op *user) {
    if (Node *node = find(user); node && node->fingerprint) {
      node->fingerprint = 0;
      doubtful.push_back(node);
    }
  }

  Ids takeArguments(Label &label) {
    Map<Value *, Label::Argument> known;
    for (Label::Argument &argument : label.arguments)
      known[argument.value] = argument;
    Values real = label.block()->arguments();
    if (real.size() > label.arguments.size())
      label.arguments.data = memory.allocate<Label::Argument>(real.size());
    label.arguments.count = real.size();
    Ids values;
    for (Value *argument : real) {
      auto [_, type, id] = known.lookup(argument);
      if (!id || type != argument->type())
        for (Use<Value> &use : argument->uses)
          doubt(use.owner);
      if (!id)
        id = ++out.counts.values;
      label.arguments[values.size()] = {argument, argument->type(), id};
      values.add(id);
    }
    return values;
  }

  void refreshArguments(Label &label) {
    auto same = [](Value *real, const Label::Argument &known) {
      return known.value == real && known.type == real->type();
    };
    Values real = label.block()->arguments();
    if (std::equal(real.begin(), real.end(), label.arguments.begin(), label.arguments.end(), same))
      return;
    Ids values = takeArguments(label);
    if (label.written)
      layout.change("arguments", label.id, values, tables.typesOf(real));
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
      Id shape = ++out.counts.shapes, op = ++out.counts.nodes;
      out.event("op", op, Id(0), shape, Ids{missing = ++out.counts.values});
    }
    return missing;
  }

  Tables &tables;
  Syntaxes syntaxes{out, tables};
  Map<Value *, Id> freedValues;
  Id missing = 0;
};

} // namespace rewritedbg
