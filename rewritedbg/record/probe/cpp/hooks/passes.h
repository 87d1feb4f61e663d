// Writes a step for each pass, with the IR that it leaves.
#pragma once

#include "../mlir/passes.h"
#include "hook.h"

namespace rewritedbg {

/// Steps have one order only if passes keep to one thread. The context itself stays safe for
/// threads, since the program may share it with others.
PRECEDE(usesThreads) { return current; }

PRECEDE(destroyContext) {
  ++Sessions::all().contextsDied;
  return goOn;
}

REPLACE(bool, runPipeline, void *manager, Op *op) {
  Scope scope(op);
  Session *session = scope.recording;
  watch(session, [&] {
    if (session->shown && !session->anchor && !session->conversion)
      session->syncAsChange(op, session->mirror.has(op) ? "changed between pipelines"
                                                        : "the next input");
    session->awaited = op;
  });
  bool succeeded = original(manager, op);
  watch(session, [&] {
    session->awaited = nullptr;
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
    if (!session.shown || (session.conversion && session.conversion->deaf))
      return;
    session.edits.settle();
    if (!before.shown || before.anchor || !session.mirror.has(op))
      session.syncAsChange(op, before.shown ? "changed before the pass"
                                            : "changed by passes that were not recorded");
    if (Node *node = session.mirror.place(op)) {
      session.steps.begin("pass", node->id, "unknown", session.tables.text(pass.spelled()));
      step = session.steps.count();
    }
  }

  void end(Session &session, Op *op, bool succeeded) {
    if (step) {
      session.edits.settle();
      if (session.mirror.has(op)) // A faulty pass may have erased it.
        step == session.steps.count() ? session.sync(op)
                                      : session.syncAsChange(op, "changed by the pass");
      session.steps.end(succeeded ? "succeeded" : "failed");
    }
    static_cast<Activity &>(session) = before;
    if (!session.conversion)
      session.mirror.made.clear();
  }

private:
  Activity before;
  Id step = 0;
};

REPLACE(bool, runPass, Pass *pass, Op *op, void *analyses, bool verifies, unsigned generation) {
  Setting borrowing(current, current || isInStrayPass ? current : Sessions::all().awaiting(op));
  Setting straying(isInStrayPass, !current);
  Session *session = rewritedbg::session();
  PassStep step;
  bool isShown = false;
  watch(session, [&] {
    if ((isShown = !pass->isAdaptor()))
      step.begin(*session, *pass, op);
  });
  bool succeeded = original(pass, op, analyses, verifies, generation);
  if (isShown)
    watch(session, [&] { step.end(*session, op, succeeded); });
  return succeeded;
}

} // namespace rewritedbg
