// Notices the edits that a pattern makes without telling its driver, and ops erased while in use.
#pragma once

#include "edits.h"

namespace rewritedbg {

class Hazards {
public:
  Hazards(Spool &out, Mirror &mirror) : out(out), mirror(mirror) {}

  /// An op before a pattern is tried on it. It is cheap enough to take for every attempt.
  struct Glance {
    uint64_t state = 0;
    /// Some op that uses its first result. If all uses are redirected, so is that one.
    Op *user = nullptr;

    Glance() = default;
    explicit Glance(const Op *op) {
      Hash hash;
      hash.add(op->attributes);
      for (uint64_t word : op->rawProperties())
        hash.add(word);
      for (Use<Value> &operand : op->operands())
        hash.add(operand.used);
      for (Use<Block> &successor : op->successors())
        hash.add(successor.used);
      for (unsigned number = 0; number < op->resultCount; ++number)
        hash.add(op->result(number)->type());
      state = hash.value;
      if (Use<Value> *use = op->resultCount ? op->result(0)->uses.first : nullptr)
        user = use->owner;
    }

    bool operator!=(Glance other) const { return state != other.state || user != other.user; }
  };

  /// The driver has heard that an op was made, changed or is to be erased, or does that itself.
  void tell(Op *op) { told.push_back(op), isSorted = false; }

  bool wasTold(Op *op) {
    if (!std::exchange(isSorted, true))
      std::sort(told.begin(), told.end());
    return std::binary_search(told.begin(), told.end(), op);
  }

  /// No attempt is in hand any more.
  void forget() { told.clear(); }

  /// A pattern is about to free an op. One that it made itself may be unknown to the driver.
  void erasing(Node &node, size_t firstMade, bool isTold) {
    if (!isTold && (!isMadeSince(node, firstMade) || wasTold(node.op)))
      out.event("hazard", "erased-untold", node.id);
  }

  void checkUnused(Node &node) {
    bool isUsed = false;
    node.op->forEachUser([&](Op *user) { isUsed |= user != node.op; });
    if (isUsed)
      out.event("hazard", "erased-in-use", node.id);
  }

  /// A pattern's body has run. Writes what it changed unannounced in its op and in users.
  void look(Node &root, Glance before, size_t firstMade) {
    Glance now = root.op ? Glance(root.op) : Glance();
    if (root.op && now.state != before.state)
      refresh(root.op, firstMade);
    if (before.user && now.user != before.user && refresh(before.user, firstMade))
      refreshFellows(*mirror.find(before.user), firstMade);
    for (size_t index = firstMade; index < mirror.made.size(); ++index)
      if (Op *op = mirror.made[index]->op)
        op->forEachUser([&](Op *user) { refresh(user, firstMade); });
    mirror.finish();
  }

private:
  /// Redirected uses go to the front of their new value's list, so the rest need no look.
  void refreshFellows(Node &user, size_t firstMade) {
    for (Use<Value> &operand : user.op->operands())
      if (operand.used)
        for (Use<Value> &use : operand.used->uses)
          if (use.owner != user.op && !refresh(use.owner, firstMade))
            break;
  }

  bool isMadeSince(Node &node, size_t firstMade) const {
    return firstMade < mirror.made.size() && node.id >= mirror.made[firstMade]->id;
  }

  /// Whether an older op has changed, though the driver was not told.
  bool refresh(Op *op, size_t firstMade) {
    Node *node = mirror.find(op);
    if (!node || !node->stands() || node->isOrphan || isMadeSince(*node, firstMade) || wasTold(op))
      return false;
    auto known = std::pair(node->shape, node->references);
    mirror.refresh(*node);
    if (known == std::pair(node->shape, node->references))
      return false;
    out.event("hazard", "changed-untold", node->id);
    return true;
  }

  Spool &out;
  Mirror &mirror;
  std::vector<Op *> told;
  bool isSorted = true;
};

} // namespace rewritedbg
