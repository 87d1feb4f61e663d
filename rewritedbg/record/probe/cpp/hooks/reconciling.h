// Follows the casts that a pass reconciles, outside any conversion.
#pragma once

#include "ir.h"

namespace rewritedbg {

/// `list` gives the casts.
template <typename List, typename Function>
void reconciling(const List &list, const Function &reconcile) {
  Session *session = rewritedbg::session();
  if (!session || !session->isShowing() || !session->anchor || session->conversion)
    return reconcile();
  Casts *casts = nullptr;
  watch(session, [&] {
    session->pause();
    session->syncAsChange(session->anchor, "changed before the casts were reconciled");
    casts = new Casts(*session);
    for (Op *op : list())
      if (session->mirror.has(op))
        casts->follow(*session->mirror.find(op));
    casts->beginReconciling();
  });
  unheard(reconcile);
  watch(session, [&] {
    casts->conclude("");
    session->mirror.finish();
    delete casts;
    session->goBackTo(*session);
  });
}

REPLACE(void, reconcile, Span<Op *const> ops, void *rest) {
  reconciling([&] { return ops; }, [&] { original(ops, rest); });
}

inline void addCasts(Op *op, std::vector<Op *> &casts) {
  op->forEachChild([&](Op *inner) { addCasts(inner, casts); });
  if (isCast(op))
    casts.push_back(op);
}

/// Where the function is not there to be hooked, MLIR's own pass for it stands for the call.
template <typename Function>
void reconcilingByPass(Op *op, const Function &run) {
  auto list = [&] {
    std::vector<Op *> casts;
    addCasts(op, casts);
    return casts;
  };
  reconciling(list, run);
}

} // namespace rewritedbg
