// Holds back the rewrites after a given number, so that a bad one can be found by bisection.
#pragma once

#include "hook.h"

namespace rewritedbg {

/// Whether a rewrite that began now would count. Those inside another are part of it.
inline bool isCounted(Session *session, bool isOptional) {
  auto holds = session->options.holds;
  return (holds == Options::All || (holds == Options::Optional && isOptional)) &&
         !session->isInRewrite && !session->isSpared;
}

inline bool isSpent(Session *session) {
  return session->out.counts.rewrites >= session->options.mostRewrites;
}

inline void count(Session *session, Id stepsBefore) {
  watch(session, [&] {
    ++session->out.counts.rewrites;
    session->out.counts.stepsBeforeRewrite = stepsBefore;
  });
}

/// `rewrite` is a fold or a round of patterns.
template <typename Function>
bool unlessHeldBack(Session *session, bool isOptional, const Function &rewrite) {
  if (!isCounted(session, isOptional))
    return rewrite();
  Id stepsBefore = session->steps.count();
  Setting inside(session->isInRewrite, true);
  return !isSpent(session) && rewrite() && (count(session, stepsBefore), true);
}

/// Tries patterns, but for those that are disabled, or named and held back.
template <typename Function>
bool withoutDisabled(Session *session, Attempts given, const Function &apply) {
  if (!session || !session->options.disables)
    return apply(given);
  bool areHeld = session->options.holds == Options::Named, isNamed = false;
  Id stepsBefore = 0;
  auto isEnabled = [&](const Pattern *pattern) {
    watch(session, [&] { isNamed = session->isDisabled(*pattern); });
    stepsBefore = session->steps.count();
    return (!isNamed || (areHeld && !isSpent(session))) &&
           (!given.canApply || given.canApply(pattern));
  };
  bool applied = apply(Attempts{Attempts::Test::to(isEnabled), given.onFailure, given.onSuccess});
  if (applied && isNamed)
    count(session, stepsBefore);
  return applied;
}

} // namespace rewritedbg
