// Follows unrealized casts to their end.
//
// MLIR reconciles and materializes them in an order that differs from run to run. So their
// fates are gathered first, and then written in an order that does not.
#pragma once

#include "../trace/trace.h"

#include <deque>

namespace rewritedbg {

class Casts {
public:
  explicit Casts(Trace &trace) : trace(trace), mirror(trace.mirror) {}

  ~Casts() {
    for (Cast &cast : casts)
      cast.node->isFollowed = false;
  }

  bool follows(Node *node) { return node && byNode.find(node); }

  void follow(Node &node, const char *kind = "") {
    Cast &cast = *(byNode[&node] = &casts.emplace_back(Cast{&node, kind}));
    node.isFollowed = true;
    mirror.usersOf[&node] = &cast.users;
    node.op->forEachUser([&](Op *user) { cast.users.add(&mirror.node(user)); });
  }

  /// From here on, edits are told to `built` and `erasing`, and not written.
  void beginReconciling() {
    for (Cast &cast : casts)
      cast.stood = mirror.has(cast.node->op) && cast.node->stands();
  }

  /// A materialization callback made an op.
  void built(Op *op) { building.push_back(&mirror.node(op)); }

  void erasing(Op *op) {
    if (!follows(mirror.find(op)))
      return;
    Cast &cast = *byNode[mirror.find(op)];
    // MLIR 21 goes on to the casts that fed this one, even if they are not the driver's.
    for (Use<Value> &input : op->operands())
      if (Op *source = input.used ? input.used->op() : nullptr;
          mirror.has(source) && isCast(source) && !follows(mirror.find(source))) {
        follow(*mirror.find(source));
        casts.back().stood = casts.back().isBystander = true;
      }
    eraseIf(building, [](Node *node) { return node->destroyed(); });
    if (!(building.size() == 1 && keep(cast, building[0]->op, true)))
      cast.built.addAll(building);
    building.clear();
  }

  /// MLIR 19 builds all its materializations before the commit, and erases their casts after it.
  /// What stands for a cast is then told by its users. The rest is what the commit needs.
  void endEarlyBuilding() {
    for (Cast &cast : casts)
      if (Op *op = cast.node->op; op && op->resultCount && op->result(0)->uses.empty())
        for (Node *user : cast.users)
          for (Use<Value> &operand : user->op ? user->op->operands() : Span<Use<Value>>())
            if (Op *made = operand.used ? operand.used->op() : nullptr;
                made && !mirror.has(made) && operand.used->type() == op->result(0)->type() &&
                !cast.kept && cast.built.empty() && !keep(cast, made, false))
              cast.built.add(&mirror.node(made));
    for (Node *node : std::exchange(building, {}))
      if (node->op)
        mirror.place(node->op);
    for (Cast &cast : casts)
      if (cast.kept)
        refreshUsers(cast), mirror.refresh(*cast.node);
  }

  /// Writes a step for each cast. `failed` is the one that could not be materialized, if any.
  void conclude(Text whyTheRestStay, Op *failed = nullptr) {
    auto stands = [](Node *user) { return user->op && user->stands(); };
    auto wasCancelled = [&](Node *user) { return follows(user) && byNode[user]->cancelled; };
    auto isErased = [](Cast &cast) {
      return cast.stood && cast.node->destroyed() && cast.node->stands();
    };
    auto wasBuilt = [&](Node *user) { return follows(user) && !byNode[user]->built.empty(); };
    for (auto cast = casts.rbegin(); cast != casts.rend(); ++cast)
      if (isErased(*cast) && cast->built.empty() &&
          (anyOf(cast->users, stands) || anyOf(cast->users, wasBuilt)))
        erase(*cast, "cancelled", cast->cancelled = true);
    for (Cast &cast : casts)
      if (isErased(cast) && cast.built.empty())
        erase(cast, anyOf(cast.users, wasCancelled) ? "cancelled" : "unused", false);
    for (Cast &cast : casts) {
      if (isErased(cast))
        erase(cast, "materialized", true);
      else if (cast.kept && cast.node->op)
        stay(cast, "stayed", "the " + std::string(cast.kind) + " materialization keeps the cast");
      else if (cast.stood && cast.node->op && !failed && !cast.isBystander)
        stay(cast, "stayed", whyTheRestStay);
    }
    if (failed)
      fail(failed);
  }

  void fail(Op *op) {
    if (!follows(mirror.find(op)))
      return;
    for (Node *node : std::exchange(building, {}))
      if (node->op && !driver.isOneToOne)
        mirror.place(node->op);
    Cast &cast = *byNode[mirror.find(op)];
    stay(cast, "failed", "no " + std::string(cast.kind) + " materialization gave a value");
  }

private:
  struct Cast {
    Node *node;
    const char *kind;
    Few<Node *> users = {}, built = {};
    bool stood = false, kept = false, cancelled = false, isBystander = false;
  };

  /// A callback that answers with a like cast is shown as keeping it, so its history goes on.
  bool keep(Cast &cast, Op *other, bool hasSameInputs) {
    Op *own = cast.node->op;
    auto areEqual = [](auto a, auto b, auto key) {
      return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                        [&](auto &x, auto &y) { return key(x) == key(y); });
    };
    cast.kept =
        isCast(other) &&
        areEqual(own->results(), other->results(), [](Value *each) { return each->type(); }) &&
        (!hasSameInputs ||
         areEqual(own->operands(), other->operands(), [](auto &each) { return each.used; }));
    if (cast.kept)
      mirror.rebind(*cast.node, other);
    if (cast.kept && !hasSameInputs)
      mirror.layout.move(*cast.node, mirror.before(other));
    return cast.kept;
  }

  void refreshUsers(Cast &cast) {
    for (size_t index = 0; index < cast.users.size(); ++index) // The list may grow meanwhile.
      if (cast.users[index]->stands())
        mirror.refresh(*cast.users[index]);
  }

  void erase(Cast &cast, const char *outcome, bool redirects) {
    trace.steps.single("cast", cast.node->id, outcome);
    Node *after = cast.node->prev;
    for (Node *node : cast.built)
      if (node->op && !node->written)
        after = &mirror.put(*node, *after);
    if (redirects)
      refreshUsers(cast);
    mirror.layout.erase(cast.node);
  }

  void stay(Cast &cast, const char *outcome, Text reason) {
    trace.steps.begin("cast", cast.node->id);
    trace.steps.end(outcome, trace.tables.text(reason));
  }

  Trace &trace;
  Mirror &mirror;
  std::deque<Cast> casts;
  Map<Node *, Cast *> byNode;
  std::vector<Node *> building;
};

} // namespace rewritedbg
