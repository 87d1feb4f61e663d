// Writes the type converter's answers, once for each type in an attempt.
#pragma once

#include "trace.h"

#include "mlir/Transforms/DialectConversion.h"

namespace rewritedbg {

class TypeAnswers {
public:
  explicit TypeAnswers(Trace &trace) : trace(trace) {}

  void beginAttempt() { written.clear(); }

  void converted(Type type, TypeRange results) {
    if (written.insert(type).second)
      trace.out.event("type", trace.tables.printed(type), trace.tables.printed(results, false));
  }

  /// A converter remembers its failures, so the inner ones are heard of only the first time,
  /// which is often outside any attempt.
  void remember(Type failure) { failures.insert(failure); }

  void failed(Type type) {
    if (!written.insert(type).second)
      return;
    type.walkImmediateSubElements([](Attribute) {},
                                  [&](Type inner) {
                                    if (failures.contains(inner))
                                      failed(inner);
                                  });
    trace.out.event("type", trace.tables.printed(type), Json{"null"});
  }

private:
  Trace &trace;
  llvm::SmallDenseSet<Type, 8> written;
  DenseSet<Type> failures;
};

} // namespace rewritedbg
