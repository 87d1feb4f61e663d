// The hook on the type converter. Every way of asking it comes down to this one.
#pragma once

#include "hook.h"

namespace rewritedbg {

REPLACE(bool, convertType, void *converter, uintptr_t subject, SmallVector<Type> *results) {
  Session *session = rewritedbg::session();
  Conversion *run = heardIn(session);
  if (!run || !untagged<void>(subject))
    return original(converter, subject, results);
  size_t firstResult = results->size, firstInner = run->types.failures.size();
  bool converts = original(converter, subject, results);
  if (!converts || run->inPattern())
    watch(session, [&] {
      Type type = typeAskedAbout(subject);
      if (type && !converts)
        run->types.failed(type, firstInner, run->inPattern());
      else if (type && !run->types.isWritten(type))
        run->types.converted(type, results->items().from(firstResult));
    });
  return converts;
}

} // namespace rewritedbg
