// Hooks on the greedy and the walk driver, and on the plain rewriter.
#pragma once

#include "holding.h"
#include "listener.h"

namespace rewritedbg {

/// Follows the edits inside a call as steps of their own. `run` returns the driver's outcome.
template <typename Function>
void rewriting(Op *root, Rewriting::Kind kind, const Function &run) {
  if (!root)
    return void(run());
  Scope scope(root, kind != Rewriting::Plain);
  Session *session = scope.recording;
  Activity before;
  Rewriting *rewriting = nullptr;
  watch(session, [&] {
    before = *session;
    if (!session->isShowing())
      return;
    bool mayDiffer = kind != Rewriting::GreedyOnOps && kind != Rewriting::Plain;
    if (!session->anchor || (mayDiffer && session->mirror.place(root)))
      session->syncAsChange(root, session->anchor             ? "changed before the driver ran"
                                  : session->mirror.has(root) ? "changed between pipelines"
                                                              : "the next input");
    Node *node = session->mirror.place(root);
    rewriting = new Rewriting(*session, node ? *node : session->mirror.layout.outside,
                              node ? kind : Rewriting::Plain);
    rewriting->deaf = !node;
    session->follow(rewriting);
  });
  const char *outcome = run();
  watch(rewriting ? session : nullptr, [&] {
    rewriting->end(outcome);
    if (!session->anchor && !before.follower)
      rewriting->catchUp("changed without telling the rewriter");
    delete rewriting;
    session->goBackTo(before);
  });
}

template <typename Function>
bool greedily(Op *root, Rewriting::Kind kind, const Function &run) {
  bool converged;
  rewriting(root, kind, [&] { return (converged = run()) ? "converged" : "gave-up"; });
  return converged;
}

REPLACE(bool, rewriteRegion, Region *region, void *patterns, Config config, bool *changed) {
  return greedily(region->owner, Rewriting::Greedy,
                  [&] { return original(region, patterns, config, changed); });
}

REPLACE(bool, rewriteOps, Span<Op *const> ops, void *patterns, Config config, bool *changed,
        bool *erased) {
  Op *root = ops.empty() ? nullptr : ops[0]->parent() ? ops[0]->parent() : ops[0];
  return greedily(root, Rewriting::GreedyOnOps,
                  [&] { return original(ops, patterns, config, changed, erased); });
}

REPLACE(void, rewriteOnce, Op *op, void *patterns, void *listener) {
  rewriting(op, Rewriting::Walk, [&] { return original(op, patterns, listener), "done"; });
}

/// The greedy driver in hand, if it is the caller.
inline Rewriting *driving(Session *session) {
  return session && session->rewriting && session->rewriting->isDriving() ? session->rewriting
                                                                          : nullptr;
}

inline bool iterating(bool runs) {
  Session *session = rewritedbg::session();
  if (Rewriting *run = driving(session); run && !session->isTrying)
    watch(session, [&] { run->iterate(runs); });
  return goOn;
}

/// A constant that is hoisted, or that others are merged into, loses its location unannounced.
REPLACE(bool, gatherConstant, void *folder, Op *op, void *value) {
  iterating(false);
  Session *session = rewritedbg::session();
  Rewriting *run = driving(session);
  if (!run || !op->resultCount)
    return original(folder, op, value);
  Location location = op->location;
  Use<Value> *use = op->result(0)->uses.first;
  bool stays = original(folder, op, value);
  // A user of a merged constant leads to the one that is left.
  Op *left = stays ? op : use ? use->used->op() : nullptr;
  if (left && (!stays || op->location != location))
    watch(session, [&] { run->modified(left); });
  return stays;
}

/// Each iteration is an action, and nothing else tells where one begins.
PRECEDE(beginAction) { return iterating(true); }

/// The greedy driver asks this first of each op that it takes.
REPLACE(bool, isDead, Op *op) {
  Session *session = rewritedbg::session();
  Rewriting *run = driving(session);
  if (!run || session->isTrying)
    return original(op);
  Setting trying(session->isTrying, true);
  bool isDead = original(op);
  watch(session, [&] { run->visit(op, isDead); });
  return isDead;
}

REPLACE(bool, foldOp, Op *op, void *results) {
  Session *session = rewritedbg::session();
  auto asItIs = [&] { return original(op, results); };
  if (!session || session->isTrying || !session->rewriting ||
      session->rewriting->kind < Rewriting::Greedy)
    return asItIs();
  Rewriting *run = driving(session);
  Setting trying(session->isTrying, true);
  Calling calling(session, RETURN_SLOT);
  return unlessHeldBack(session, true, [&] {
    bool isShown = false;
    watch(run ? session : nullptr, [&] {
      if ((isShown = run->reach(op, false) && !run->deaf))
        run->beginFold();
    });
    bool folded = asItIs();
    watch(isShown ? session : nullptr, [&] { run->endFold(folded); });
    return folded;
  });
}

/// Tries patterns for any caller but the conversion driver.
template <typename Function>
bool attempting(Session *session, Op *op, void *rewriter, Attempts given, const Function &apply) {
  Rewriting *run = session->rewriting;
  bool isShown = false;
  watch(run && !run->deaf ? session : nullptr,
        [&] { isShown = run->reach(op, true) && !run->deaf; });
  Setting trying(session->isTrying, true);
  if (!isShown)
    return unheard([&] { return apply(given); });
  Listening listening(session, builderOf(rewriter));
  auto beginning = [&](const Pattern *pattern) {
    bool applies = !given.canApply || given.canApply(pattern);
    if (applies)
      watch(session, [&] { run->beginAttempt(*pattern); });
    return applies;
  };
  auto failing = [&](const Pattern *pattern) {
    watch(session, [&] { run->endAttempt(false); });
    if (given.onFailure)
      given.onFailure(pattern);
  };
  auto matching = [&](const Pattern *pattern) {
    watch(session, [&] { run->endAttempt(true); });
    return !given.onSuccess || given.onSuccess(pattern);
  };
  bool applied = apply(Attempts::of(beginning, failing, matching));
  if (!applied && run->inPattern())
    watch(session, [&] { run->endPatterns(); });
  return applied;
}

template <typename Function>
bool tidying(const char *remark, const Function &tidy) {
  Session *session = rewritedbg::session();
  Rewriting *run = driving(session);
  if (!run || session->isTrying)
    return tidy();
  watch(session, [&] { run->beginTidying(); });
  Setting trying(session->isTrying, true);
  bool changed = unheard(tidy);
  if (changed && !run->deaf)
    watch(session, [&] { run->catchUp(remark); });
  return changed;
}

REPLACE(bool, simplifyRegions, void *rewriter, Span<Region> regions, bool mergesBlocks) {
  return tidying("regions were simplified",
                 [&] { return original(rewriter, regions, mergesBlocks); });
}

/// Not every version has the last parameter.
REPLACE(bool, eraseUnreachable, void *rewriter, Span<Region> regions, long goesDeep) {
  return tidying("unreachable blocks were erased",
                 [&] { return original(rewriter, regions, goesDeep); });
}

template <typename Work>
bool inRewriting(const Work &work) {
  Session *session = rewritedbg::session();
  if (Rewriting *run = session ? session->rewriting : nullptr; run && !run->deaf)
    watch(session, [&] { work(*run); });
  return goOn;
}

PRECEDE(replaceByValues, void *, Op *op, ValueRange values) {
  return inRewriting([&](Rewriting &run) { run.replace(op, values.listed()); });
}

PRECEDE(replaceByOp, void *, Op *op, Op *other) {
  return inRewriting(
      [&](Rewriting &run) { run.replace(op, other ? other->results() : Few<Value *>()); });
}

/// With a listener, a rewriter erases what an op holds one by one.
PRECEDE(rewriterErase, void *rewriter, Op *op) {
  Session *session = rewritedbg::session();
  if (ListenerTable::listenerOf(builderOf(rewriter)))
    inRewriting([&](Rewriting &run) { run.erased(op); });
  return session && session->rewriting ? freeing(op) : goOn;
}

/// In a pattern, the listener tells of this.
PRECEDE(rewriterModify, void *, Op *op) {
  Session *session = rewritedbg::session();
  return session && !session->isListening ? inRewriting([&](Rewriting &run) { run.modified(op); })
                                          : goOn;
}

} // namespace rewritedbg
