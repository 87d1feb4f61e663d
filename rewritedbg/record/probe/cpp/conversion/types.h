// Writes the type converter's answers, once for each type in an attempt.
#pragma once

#include "../trace/trace.h"

namespace rewritedbg {

class TypeAnswers {
public:
  explicit TypeAnswers(Trace &trace) : trace(trace) {}

  /// The types that did not convert in this attempt, or since the last. Inner ones come first.
  std::vector<Type> failures;

  void beginAttempt() { ++attempt, failures.clear(); }
  bool isWritten(Type type) { return writtenIn.lookup(type) == attempt; }

  void converted(Type type, Span<Type> results, Address answerer) {
    writtenIn[type] = attempt;
    Ids printed;
    for (Type result : results)
      printed.add(trace.tables.printed(result, false));
    trace.out.event("type", trace.tables.printed(type), printed, Id(0),
                    trace.sites.single("callback", answerer));
  }

  /// A converter remembers its failures, so the inner ones, from `firstInner` on, are heard of only
  /// the first time, which is often outside any attempt.
  void failed(Type type, size_t firstInner, bool isShown, Address answerer) {
    answerers[type] = answerer;
    if (Span<Type> inner = tail(failures, firstInner); !inner.empty())
      causes[type].assign(inner.begin(), inner.end());
    failures.resize(std::min(firstInner, failures.size()));
    failures.push_back(type);
    if (isShown)
      writeFailure(type);
  }

private:
  void writeFailure(Type type) {
    if (std::exchange(writtenIn[type], attempt) == attempt)
      return;
    for (Type inner : causes.lookup(type))
      writeFailure(inner);
    trace.out.event("type", trace.tables.printed(type), Json{"null"}, Id(0),
                    trace.sites.single("callback", answerers.lookup(type)));
  }

  Trace &trace;
  unsigned attempt = 1;
  Map<Type, unsigned> writtenIn;
  Map<Type, Address> answerers;
  Map<Type, std::vector<Type>> causes;
};

} // namespace rewritedbg
