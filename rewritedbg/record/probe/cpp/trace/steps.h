// Writes steps, and keeps their depth. Inlining makes the words of an event constants.
#pragma once

#include "spool.h"

namespace rewritedbg {

/// What an attempt says of itself, and where.
struct Reasons {
  std::string text;
  Ids sites;

  void add(Text reason, Id site) {
    if (text.find(reason) != text.npos)
      return;
    (text += text.empty() ? "" : "; ") += reason;
    if (site)
      sites.add(site);
  }

  void clear() { text.clear(), sites.clear(); }
};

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

  ALWAYS_INLINE void end(const char *outcome = nullptr, Id reason = 0, const char *ground = nullptr,
                         Span<const Id> sites = {}) {
    --depth;
    if (reason && !ground && !sites.empty())
      out.event("outcome", depth, outcome, reason, Id(0), Json{"null"}, sites);
    else if (reason && ground)
      out.event("outcome", depth, outcome, reason, Id(0), ground);
    else if (outcome)
      reason ? out.event("outcome", depth, outcome, reason) : out.event("outcome", depth, outcome);
  }

  /// Where a step is in the spool, and where what can be revised of it begins.
  struct Written {
    uint64_t start, field, end;
  };

  /// Most attempts decline and most folds do nothing, but the step must be there in case one
  /// crashes.
  ALWAYS_INLINE Written beginRevisable(const char *kind, Id op, Id detail = 0) {
    uint64_t start = out.hold();
    out.event("step", kind, depth++, op, Json{"\"unknown\" "}, detail);
    ++out.counts.steps;
    return {start, 0, out.position()};
  }

  /// Ends the step by writing an outcome of eight letters into it, if nothing has come after it.
  bool revise(Written step, const char (&outcome)[9]) {
    char *end = step.end == out.position() ? out.reach(step.start) : nullptr;
    if (!end)
      return false;
    for (end += step.end - step.start; *--end != ' ';) {
    }
    *std::copy_n(outcome, 8, end - 8) = '"';
    return --depth, true;
  }

  /// Takes the step back, if nothing has come after it.
  bool retract(Written step) {
    char *start = step.end == out.position() ? out.reach(step.start) : nullptr;
    if (start)
      --depth, --out.counts.steps, out.rewind(start);
    return start;
  }

  /// Which op it concerns is known only at its end, so it leaves room for another.
  Written beginRewrite(Id op) {
    uint64_t start = out.hold();
    out.event("step", "rewrite", depth++, Json{padded(op)}, "done");
    ++out.counts.steps;
    return {start, out.position() - sizeof ",\"done\"]" - idBytes, out.position()};
  }

  void reviseOp(Written step, Id op) {
    if (char *field = out.reach(step.field))
      padded(op).copy(field, idBytes);
  }

  Id count() const { return out.counts.steps; }

private:
  static constexpr size_t idBytes = 10;

  static std::string padded(Id id) {
    std::string text(idBytes, ' ');
    put(text.data(), id);
    return text;
  }

  Spool &out;
};

} // namespace rewritedbg
