// Writes the errors, warnings and remarks that reach the user.
#pragma once

#include "hook.h"

namespace rewritedbg {

inline void report(Session &session, const Diagnostic &diagnostic, Op *op, Id site = 0) {
  static const char *const severities[] = {"note", "warning", "error", "remark"};
  std::string where, message = session.messageOf(diagnostic);
  if (auto [file, line, column] = diagnostic.location->place(); file)
    where = std::string(file->string()) + ":" + std::to_string(line) + ":" + std::to_string(column);
  session.out.event("diagnostic", severities[diagnostic.severity % 4], Json{quoted(message)},
                    session.mirror.has(op) ? session.mirror.find(op)->id : 0, Json{quoted(where)},
                    session.isVerifying ? "verifier" : "compiler", site);
  for (Diagnostic *note : diagnostic.notes()) {
    Op *subject = op && op->location == note->location ? op : nullptr;
    if (op && pointsAtLiveUser(session.messageOf(*note)))
      for (Value *result : op->results())
        if (!result->uses.empty())
          subject = result->uses.first->owner;
    if (session.mirror.mayQuote(subject))
      report(session, *note, subject);
  }
}

PRECEDE(emitDiagnostic, const DiagnosticEngine *engine, const Diagnostic *diagnostic) {
  Trial::leave();
  Session *session = rewritedbg::session();
  watch(session, [&] {
    bool isError = diagnostic->severity == Diagnostic::Error;
    session->edits.settle();
    Op *op = std::exchange(session->erring, nullptr);
    if (!session->mirror.has(op) || op->location != diagnostic->location)
      op = nullptr;
    if (session->conversion && isError)
      session->conversion->erring(op, session->messageOf(*diagnostic));
    if (session->innerHandler.isIn(engine))
      return;
    session->out.counts.errors += isError;
    if (session->mirror.mayQuote(op) ||
        (!op && session->follower && session->follower->inPattern()))
      report(*session, *diagnostic, op, op ? session->erringAt : session->sites.here());
    else if (isError)
      session->out.event("diagnostic", "error", "an error outside the recorded function");
  });
  return goOn;
}

inline bool erring(Op *op) {
  Trial::leave(); // Before MLIR prints the op for a note, which costs its whole function.
  Session *recording = session();
  watch(recording, [&] { recording->erring = op, recording->erringAt = recording->sites.here(); });
  return goOn;
}

// The first parameter is where the result goes.
PRECEDE(emitError, void *, Op *op) { return erring(op); }
PRECEDE(emitOpError, void *, Op *op) { return erring(op); }

/// A pass that adds a handler, as to try something out, keeps diagnostics from the user meanwhile.
REPLACE(uint64_t, addHandler, const DiagnosticEngine *const *engine, void *handler) {
  Session *session = rewritedbg::session();
  bool isFirst = session && session->anchor && !session->innerHandler.isIn(*engine);
  uint64_t id = original(engine, handler);
  watch(isFirst ? session : nullptr, [&] { session->innerHandler = Handler::added(*engine, id); });
  return id;
}

/// What a pass left is written before the verifier can complain of it.
REPLACE(bool, verify, Op *op, bool recursively) {
  Session *session = rewritedbg::session();
  if (!session)
    return original(op, recursively);
  if (session->rewriting && session->rewriting->kind == Rewriting::Plain && !session->isTrying)
    watch(session, [&] { session->pause(); });
  Setting verifying(session->isVerifying, true);
  // An error that quotes an op has it verified, and that may have errors of its own.
  Setting<Op *> erring(session->erring, nullptr);
  return original(op, recursively);
}

} // namespace rewritedbg
