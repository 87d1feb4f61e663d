// The IR as the trace has it so far. Compares that with the real IR, and writes what differs.
#pragma once

#include "address_map.h"
#include "layout.h"
#include "tables.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace rewritedbg {

class Mirror {
public:
  Mirror(Spool &out, Tables &tables) : layout(out), out(out), tables(tables) {}

  Layout layout;
  /// If it is set, other functions are left out of the trace.
  std::string onlyFunction;
  /// The nodes that were written since this was last cleared.
  std::vector<Node *> made;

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
      (label = &labelMemory.emplace_back())->block = block;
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

  void clear() {
    ops.clear();
    labels.clear();
    memory.Reset();
    labelMemory.clear();
    made.clear();
    doubtful.clear();
    layout.clear();
  }

  Id id(Node &node) {
    if (!node.id) {
      node.id = out.shared->nodes + 1;
      out.shared->nodes += 1 + (node.op ? node.op->getNumRegions() : 0);
      node.firstResult = out.shared->values + 1;
      out.shared->values += node.op ? node.op->getNumResults() : 0;
    }
    return node.id;
  }

  /// The ids of values, for an event that is not about the IR's own state.
  Ids ids(ValueRange values) {
    Ids ids;
    for (Value value : values)
      ids.push_back(valueId(value, nullptr));
    finish();
    return ids;
  }

  /// Makes sure that an op is in the trace. Null if it is left out.
  Node *place(Operation *op) {
    if (has(op))
      return find(op);
    if (isLeftOut(op) || (op->getBlock() && !place(op->getBlock())))
      return nullptr;
    return has(op) ? find(op) : &put(node(op), before(op));
  }

  Node *place(Block *block) {
    Operation *parent = block->getParentOp();
    if (!has(block) && parent && !place(parent))
      return nullptr;
    if (!has(block))
      putWhole(block);
    return find(block);
  }

  /// The node that an op or a block has before it in the trace.
  Node &before(Operation *op) {
    for (Operation *other = op->getBlock() ? op->getPrevNode() : nullptr; other;
         other = other->getPrevNode())
      if (Node *node = find(other); node && node->stands())
        return *node;
    Node *label = op->getBlock() ? find(op->getBlock()) : nullptr;
    return label && label->stands() ? *label : layout.outside;
  }

  Node &before(Block *block) {
    for (Block *other = block->getParent() ? block->getPrevNode() : nullptr; other;
         other = other->getPrevNode())
      if (Node *label = find(other); label && label->stands()) {
        Node *last = other->empty() ? label : find(&other->back());
        return last && last->stands() ? *last : before(&other->back());
      }
    Operation *parent = block->getParentOp();
    return has(parent) ? find(parent)->regions[block->getParent()->getRegionNumber()]
                       : layout.outside;
  }

  /// Writes a new node, with all that it holds, or moves a known one.
  Node &put(Node &node, Node &after) {
    if (node.written) {
      layout.move(node, after);
      return node;
    }
    write(node, after);
    if (node.op)
      syncRegions(node);
    return node;
  }

  /// Puts an op unless it is left out. Returns the last node that is now in its place.
  Node &put(Operation *op, Node &after) {
    Node *node = expected(op, after);
    return node ? put(*node, after) : after;
  }

  /// Puts a block's label and its ops.
  void putWhole(Block *block) {
    Node *last = &put(node(block), before(block));
    if (!block->empty() && last->next->op == &block->front())
      return; // The label went in before ops that were there already.
    for (Operation &op : *block)
      last = &put(&op, *last);
  }

  /// Writes the state of an op or a block if it changed in place.
  void refresh(Node &node) {
    if (node.block)
      return refreshArguments(static_cast<Label &>(node));
    if (!node.op || !node.written)
      return;
    State state = look(node.op);
    if (state.fingerprint == node.fingerprint)
      return;
    Id oldShape = node.shape;
    uint64_t oldReferences = node.references;
    auto [operands, successors] = take(node, state);
    if (node.shape != oldShape || node.references != oldReferences)
      layout.change("modify", node.id, node.shape, operands, successors);
  }

  /// Brings an op and all that it holds up to date.
  void sync(Operation *op) {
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
    while (!owed.empty()) {
      Node *node = owed.pop_back_val();
      node->op ? place(node->op) : node->block ? place(node->block) : nullptr;
    }
    layout.finishMove();
    for (Node *node : strays)
      if (std::exchange(node->stray, false))
        layout.erase(node);
    strays.clear();
  }

private:
  bool isLeftOut(Operation *op) {
    if (onlyFunction.empty() || !op->getNumRegions() || SymbolTable::getNearestSymbolTable(op) == op)
      return false;
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (name && functions.insert(name).second)
      out.sighted("function", name);
    return name && name != onlyFunction;
  }

  /// An op's node, looked for first where it is likeliest to be. Null if the op is left out.
  Node *expected(Operation *op, Node &after) {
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
        char *memory = isLabel ? (char *)at->block : (char *)at->op;
        for (int offset : {-16, 48, 112, 176}) // Results come before an op, operands after it.
          __builtin_prefetch(memory + offset);
        __builtin_prefetch(at->next ? at->next->next : nullptr);
      }
    }

    Node *at;
  };

  void syncRegions(Node &parent) {
    for (auto [index, region] : llvm::enumerate(parent.op->getRegions())) {
      Node *anchor = &parent.regions[index], *last = anchor;
      Lookahead lookahead(*anchor);
      for (Block &block : region) {
        last = &syncNode(node(&block), *last, region);
        for (Operation &op : block) {
          lookahead.advance();
          if (Node *node = expected(&op, *last))
            last = &syncNode(*node, *last, region);
        }
      }
      for (last = last->next; last != anchor; last = last->next)
        markStray(*last);
    }
  }

  Node &syncNode(Node &node, Node &after, Region &region) {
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

  static bool hasLeft(Node &node, Node &wanted, Region &region) {
    if (!node.written) // The region's anchor.
      return false;
    Block *block = node.op ? node.op->getBlock() : node.block;
    return !block || block->getParent() != &region || node.next == &wanted;
  }

  /// It is erased unless it turns up elsewhere.
  void markStray(Node &node) {
    node.stray = true;
    strays.push_back(&node);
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

  /// Takes an op's state as the trace's, and returns its operands and successors.
  std::pair<Ids, Ids> take(Node &node, State state) {
    Ids operands, successors;
    Hash references;
    for (OpOperand &operand : node.op->getOpOperands())
      references.add(operands.emplace_back(valueId(operand.get(), &node)));
    for (Block *successor : node.op->getSuccessors())
      if (successor)
        references.add(successors.emplace_back(mention(this->node(successor)).id));
    node.shape = tables.shape(node.op, state.shape);
    node.fingerprint = state.fingerprint;
    node.references = references.value;
    return {operands, successors};
  }

  void write(Node &node, Node &after) {
    id(node);
    if (node.isLabel) {
      auto [values, types] = takeArguments(static_cast<Label &>(node));
      layout.change("block", node.id, after.id, values, types);
      doubt(node.block->getUsers());
    } else {
      auto [operands, successors] = take(node, look(node.op));
      Ids results;
      for (unsigned index = 0; index < node.op->getNumResults(); ++index)
        results.push_back(node.firstResult + index);
      Tables::Place at = tables.place(node.op->getLoc());
      layout.change("op", node.id, after.id, node.shape, results, operands, successors, at.file,
                    at.line, at.column);
      if (!node.op->use_empty())
        doubt(node.op->getUsers());
      addRegions(node);
    }
    node.written = true;
    Layout::link(node, after);
    made.push_back(&node);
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

  /// Something new may have the address of what these ops used before, and so go unnoticed.
  template <typename Users>
  void doubt(Users &&users) {
    for (Operation *user : users)
      if (Node *node = find(user); node && node->fingerprint) {
        node->fingerprint = 0;
        doubtful.push_back(node);
      }
  }

  std::pair<Ids, Ids> takeArguments(Label &label) {
    DenseMap<Value, Id> known;
    for (Label::Argument &argument : label.arguments)
      known[argument.value] = argument.id;
    label.arguments.clear();
    Ids values;
    for (BlockArgument argument : label.block->getArguments()) {
      Id id = known.lookup(argument);
      if (!id) {
        id = ++out.shared->values;
        doubt(argument.getUsers());
      }
      label.arguments.push_back({argument, argument.getType(), values.emplace_back(id)});
    }
    return {values, tables.printed(TypeRange(label.block->getArguments()))};
  }

  void refreshArguments(Label &label) {
    auto same = [](BlockArgument real, const Label::Argument &known) {
      return known.value == real && known.type == real.getType();
    };
    auto real = label.block->getArguments();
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

  Id valueId(Value value, Node *user) {
    if (!value)
      return missingValue();
    if (auto result = dyn_cast<OpResult>(value)) {
      Node &owner = mention(node(result.getOwner()));
      if (owner.users && user)
        owner.users->push_back(user);
      return owner.firstResult + result.getResultNumber();
    }
    auto argument = cast<BlockArgument>(value);
    Label &label = node(argument.getOwner());
    mention(label);
    unsigned index = argument.getArgNumber();
    if (index >= label.arguments.size() || label.arguments[index].value != value)
      refreshArguments(label);
    return index < label.arguments.size() ? label.arguments[index].id : missingValue();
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

  Spool &out;
  Tables &tables;
  AddressMap<Operation, Node> ops;
  AddressMap<Block, Label> labels;
  llvm::BumpPtrAllocator memory;
  std::deque<Label> labelMemory;
  SmallVector<Node *> owed, strays, doubtful;
  llvm::StringSet<> functions;
  Id missing = 0;
};

} // namespace rewritedbg
