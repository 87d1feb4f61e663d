// Writes steps, and keeps their depth. Inlining makes the words of an event constants.
#pragma once

#include "spool.h"

namespace rewritedbg {

class Steps {
public:
  explicit Steps(Spool &out) : out(out) {}

  Id depth = 0;

  /// A step that holds no others, and whose outcome is known.
  ALWAYS_INLINE void single(const char *kind, Id op, const char *outcome, Id detail = 0) {
    out.event("step", kind, depth, op, outcome, detail);
    ++out.counts.steps;
  }

  ALWAYS_INLINE void begin(const char *kind, Id op, const char *outcome = "unknown",
                           Id detail = 0) {
    single(kind, op, outcome, detail);
    ++depth;
  }

  ALWAYS_INLINE void end(const char *outcome = nullptr, Id reason = 0,
                         const char *ground = nullptr) {
    --depth;
    if (reason && ground)
      out.event("outcome", depth, outcome, reason, Id(0), ground);
    else if (outcome)
      reason ? out.event("outcome", depth, outcome, reason) : out.event("outcome", depth, outcome);
  }

  Id count() const { return out.counts.steps; }

private:
  Spool &out;
};

} // namespace rewritedbg
