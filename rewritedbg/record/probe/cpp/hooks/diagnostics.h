// Writes the errors, warnings and remarks that reach the user.
#pragma once

#include "hook.h"

namespace rewritedbg {

inline void report(Session &session, const Diagnostic &diagnostic, Op *op) {
  static const char *const severities[] = {"note", "warning", "error", "remark"};
  session.out.counts.errors += diagnostic.severity == Diagnostic::Error;
  std::string where, message = session.messageOf(diagnostic);
  if (auto [file, line, column] = diagnostic.location->place(); file)
    where = std::string(file->string()) + ":" + std::to_string(line) + ":" + std::to_string(column);
  session.out.event("diagnostic", severities[diagnostic.severity % 4], Json{quoted(message)},
                    session.mirror.has(op) ? session.mirror.find(op)->id : 0, Json{quoted(where)});
  // A note may print a whole op, and so the functions that are left out.
  if (!session.options.onlyFunction.empty() && (!session.mirror.has(op) || op->isSymbolTable()))
    return;
  for (Diagnostic *note : diagnostic.notes.items()) {
    Op *subject = op && op->location == note->location ? op : nullptr;
    if (op && pointsAtLiveUser(session.messageOf(*note)))
      for (Value *result : op->results())
        if (!result->uses.empty())
          subject = result->uses.first->owner;
    report(session, *note, subject);
  }
}

PRECEDE(emitDiagnostic, void *, const Diagnostic *diagnostic) {
  Session *session = rewritedbg::session();
  watch(session, [&] {
    Op *op = std::exchange(session->erring, nullptr);
    if (!session->mirror.has(op) || op->location != diagnostic->location)
      op = nullptr;
    if (session->conversion && diagnostic->severity == Diagnostic::Error)
      session->conversion->erring(op, session->messageOf(*diagnostic));
    if (!session->innerHandlers)
      report(*session, *diagnostic, op);
  });
  return goOn;
}

inline bool erring(Op *op) {
  if (Session *recording = session())
    recording->erring = op;
  return goOn;
}

// The first parameter is where the result goes.
PRECEDE(emitError, void *, Op *op) { return erring(op); }
PRECEDE(emitOpError, void *, Op *op) { return erring(op); }

inline bool countHandlers(int more) {
  if (Session *recording = session(); recording && recording->anchor && Symbol::has("eraseHandler"))
    recording->innerHandlers = std::max(recording->innerHandlers + more, 0);
  return goOn;
}

PRECEDE(addHandler) { return countHandlers(1); }
PRECEDE(eraseHandler) { return countHandlers(-1); }

} // namespace rewritedbg
