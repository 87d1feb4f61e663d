// Writes a step for each pass, with the IR that it leaves.
#pragma once

#include "../mlir/passes.h"
#include "other_input.h"
#include "reconciling.h"

#include <time.h>

namespace rewritedbg {

/// Steps have one order only if passes keep to one thread. The context itself stays safe for
/// threads, since the program may share it with others.
PRECEDE(usesThreads) { return current; }

/// Its addresses will be used again. Other sessions learn of that when they next take a turn.
PRECEDE(destroyContext, void *context) {
  ++Sessions::all().contextsDied;
  if (Session *recording = session(); recording && recording->tables.spell.knows(context))
    watch(recording, [&] { recording->tables.forgetAddresses(); });
  return goOn;
}

REPLACE(bool, runPipeline, void *manager, Op *op) {
  Setting running(OtherInput::pipeline, OtherInput::Pipeline{manager, false});
  Scope scope(op);
  Session *session = scope.recording;
  Op *outer = nullptr;
  watch(session, [&] {
    if (session->shown && !session->anchor && !session->follower)
      session->syncAsChange(op, session->mirror.has(op) ? "changed between pipelines"
                                                        : "the next input");
    outer = session->awaited.exchange(op);
  });
  bool succeeded = original(manager, op);
  watch(session, [&] {
    session->awaited = outer;
    if (session->shown && session->mirror.has(op) && !Symbol::has("runPass"))
      session->syncAsChange(op, "changed by passes that the probe cannot hear in this build");
  });
  return succeeded;
}

class PassStep {
public:
  void begin(Session &session, Pass &pass, Op *op) {
    before = session;
    session.anchor = op;
    if (!session.shown && !std::exchange(session.passesSeen[digest(pass.name())], true))
      session.out.notice("pass", Json{quoted(pass.name())});
    session.shown |= pass.name() == session.options.onlyPass;
    session.isSpared |= session.options.spares(pass.name());
    if (!session.isShowing())
      return;
    session.pause();
    if (!before.shown || before.anchor || !session.mirror.has(op))
      session.syncAsChange(op, before.shown ? "changed before the pass"
                                            : "changed by passes that were not recorded");
    Node *node = session.mirror.place(op);
    rewriting =
        new Rewriting(session, node ? *node : session.mirror.layout.outside, Rewriting::Plain);
    rewriting->deaf = !node;
    session.follow(rewriting);
    if (!node)
      return;
    auto [counted, countedAt, count] = session.counted;
    opsBefore = counted == node->id && countedAt == session.steps.count() ? count : opsIn(op);
    Id detail = session.tables.text(pass.spelled());
    session.tables.callback("pass", detail, session.sites.virtuals("pass", &pass));
    session.steps.begin("pass", node->id, "unknown", detail);
    step = session.steps.count();
    --session.options.passesToStop;
    began = microseconds();
  }

  void end(Session &session, Op *op, bool succeeded) {
    if (step) {
      Id taken = microseconds() - began, opsAfter = 0;
      rewriting->end();
      if (session.mirror.has(op)) { // A faulty pass may have erased it.
        session.mirror.opsSeen = 1;
        step == session.steps.count() ? session.sync(op)
                                      : session.syncAsChange(op, "changed by the pass");
        opsAfter = session.options.onlyFunction.empty() ? session.mirror.opsSeen : opsIn(op);
        session.counted = {session.mirror.find(op)->id, session.steps.count(), opsAfter};
      }
      session.out.event("measure", session.steps.depth - 1, opsBefore, opsAfter, taken);
      session.steps.end(succeeded ? "succeeded" : "failed");
    }
    delete rewriting;
    session.goBackTo(before);
  }

private:
  static Id opsIn(Op *op) {
    Id count = 1;
    op->forEachChild([&](Op *inner) { count += opsIn(inner); });
    return count;
  }

  static uint64_t microseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * uint64_t(1000000) + now.tv_nsec / 1000;
  }

  Activity before;
  Rewriting *rewriting = nullptr;
  Id step = 0, opsBefore = 0;
  uint64_t began = 0;
};

REPLACE(bool, runPass, Pass *pass, Op *op, void *analyses, bool verifies, unsigned generation) {
  if (OtherInput *other = OtherInput::asked();
      other && other->skips(pass, op, hooks::runPipeline::hook))
    return true;
  Setting inside(OtherInput::pipeline.isInPass,
                 OtherInput::pipeline.isInPass || (OtherInput::asked() && !pass->isAdaptor()));
  Setting borrowing(current, current || isInStrayPass ? current : Sessions::all().awaiting(op));
  Setting straying(isInStrayPass, !current);
  Session *session = rewritedbg::session();
  std::optional<Guard::Foremost> foremost;
  if (session && session->awaited == op)
    foremost.emplace();
  PassStep step;
  bool isShown = false, reconciles = false, succeeded;
  watch(session, [&] {
    if ((isShown = !pass->isAdaptor()))
      step.begin(*session, *pass, op);
    reconciles = !hooks::reconcile::original && pass->reconcilesCasts();
  });
  auto run = [&, base = RETURN_SLOT] {
    Calling calling(session, base);
    succeeded = original(pass, op, analyses, verifies, generation);
  };
  reconciles ? reconcilingByPass(op, run) : run();
  if (session && !session->isBroken && session->hasStrays)
    session->giveUp("strays");
  if (isShown)
    watch(session, [&] { step.end(*session, op, succeeded); });
  return succeeded;
}

} // namespace rewritedbg
