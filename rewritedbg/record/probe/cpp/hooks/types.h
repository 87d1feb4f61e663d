// The hook on the type converter. Every way of asking it comes down to this one.
#pragma once

#include "../sites/answerers.h"
#include "hook.h"

namespace rewritedbg {

REPLACE(bool, convertType, TypeConverter *converter, uintptr_t subject,
        SmallVector<Type> *results) {
  Session *session = rewritedbg::session();
  if (!session || !untagged<void>(subject))
    return original(converter, subject, results);
  Conversion *run = heardIn(session);
  size_t firstResult = results->size, firstInner = run ? run->types.failures.size() : 0;
  survives([&] { Answerers::listenTo(*converter, session->sites.files); });
  constexpr Address unasked = 1;
  Setting<Address> answerer(Answerers::latest, unasked);
  bool converts = original(converter, subject, results);
  bool isWanted = run && (!converts || run->inPattern());
  if (isWanted || Answerers::latest != unasked)
    watch(session, [&] {
      Type type = typeAskedAbout(subject);
      // A converter remembers its answers, so its callbacks are asked only the first time.
      Hash question;
      question.add(converter), question.add(type);
      if (Answerers::latest != unasked)
        session->answerers[question.value] = Answerers::latest;
      auto by = [&] { return session->answerers.lookup(question.value); };
      if (isWanted && type && !converts)
        run->types.failed(type, firstInner, run->inPattern(), by());
      else if (isWanted && type && !run->types.isWritten(type))
        run->types.converted(type, results->items().from(firstResult), by());
    });
  return converts;
}

} // namespace rewritedbg
