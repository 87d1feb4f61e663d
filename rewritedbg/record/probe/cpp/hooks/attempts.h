// Hooks on the pattern applicator, which all drivers share.
#pragma once

#include "conversion.h"
#include "rewriting.h"
#include "stopping.h"

namespace rewritedbg {

REPLACE(void, orderPatterns, void *applicator, Callback<uint16_t(const Pattern *)> model) {
  Session *session = rewritedbg::session();
  Conversion *run =
      session && std::exchange(session->starting, nullptr) ? heardIn(session) : nullptr;
  if (!run && !(session && session->options.disables))
    return original(applicator, model);
  auto weigh = [&](const Pattern *pattern) {
    uint16_t benefit = model(pattern);
    watch(session, [&] {
      bool isNamed = session->isDisabled(*pattern),
           isHeld = isNamed && session->options.holds == Options::Named;
      if (run && isHeld && pattern->root())
        run->heldRoots[pattern->root()] = true;
      if (run && (!isNamed || isHeld))
        run->rules.weighed(*pattern, benefit);
    });
    return benefit;
  };
  original(applicator, decltype(model)::to(weigh));
  if (run)
    watch(session, [&] { run->applicator = applicator, run->begin(); });
}

REPLACE(bool, tryPatterns, void *applicator, Op *op, void *rewriter, Attempts::Test canApply,
        Attempts::News onFailure, Attempts::Test onSuccess) {
  Attempts given = {canApply, onFailure, onSuccess};
  Session *session = rewritedbg::session();
  auto apply = [&, base = RETURN_SLOT](Attempts attempts) {
    Calling calling(session, base);
    return withoutDisabled(session, attempts, [&](Attempts enabled) {
      return untilStop(session, op, enabled, [&](Attempts with) {
        return original(applicator, op, rewriter, with.canApply, with.onFailure, with.onSuccess);
      });
    });
  };
  if (!session)
    return apply(given);
  if (Conversion *run = session->conversion; run && (run->deaf || applicator == run->applicator))
    return unlessHeldBack(session, false,
                          [&] { return legalizing(session, op, rewriter, given, apply); });
  bool applied;
  auto attempt = [&] {
    applied = unlessHeldBack(session, true,
                             [&] { return attempting(session, op, rewriter, given, apply); });
    return nullptr;
  };
  // A conversion's pattern may try others by itself.
  session->conversion ? rewriting(op->parent(), Rewriting::Plain, attempt) : void(attempt());
  return applied;
}

} // namespace rewritedbg
