// What a conversion was set up with: its target's rules and its patterns.
#pragma once

#include "tables.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/StringExtras.h"

namespace rewritedbg {

class Rules {
public:
  using Action = ConversionTarget::LegalizationAction;

  Rules(Tables &tables, const ConversionTarget &target) : target(target), tables(tables) {}

  const ConversionTarget &target;
  /// It is gone by the time the conversion returns.
  const PatternApplicator *applicator = nullptr;

  struct Rule {
    std::optional<Action> action;
    Id text = 0;
    bool recursive = false;
  };

  Rule of(OperationName name) {
    auto [found, isNew] = rules.try_emplace(name);
    if (isNew) {
      auto info = target.getOpInfo(name);
      std::string text = "the target has no rule for this op";
      if (info)
        text = target.legalOperations.count(name) ? forOp(name, info->action)
               : target.legalDialects.count(name.getDialectNamespace())
                   ? forDialect(name.getDialectNamespace(), info->action)
                   : forOthers();
      found->second = {target.getOpAction(name), tables.text(text),
                       info && info->isRecursivelyLegal};
    }
    return found->second;
  }

  bool hasPatterns(OperationName name) const {
    auto rooted = applicator->patterns.find(name);
    return !applicator->anyOpPatterns.empty() ||
           (rooted != applicator->patterns.end() && !rooted->second.empty());
  }

  bool isIllegal(Operation *op, const Rule &rule) const {
    return rule.action == Action::Dynamic ? target.isIllegal(op) : rule.action == Action::Illegal;
  }

  bool coversContents(Operation *op) {
    auto legality =
        op->getNumRegions() && of(op->getName()).recursive ? target.isLegal(op) : std::nullopt;
    return legality && legality->isRecursivelyLegal;
  }

  Id number(const Pattern &pattern) {
    Id &number = numbers[&pattern];
    return number ? number : number = tables.pattern(pattern);
  }

  /// By root, and for each root in the order in which they are tried.
  Ids patterns() {
    auto roots = llvm::to_vector(llvm::make_first_range(applicator->patterns));
    llvm::sort(roots, [](auto a, auto b) { return a.getStringRef() < b.getStringRef(); });
    Ids all;
    for (OperationName root : roots)
      for (const Pattern *pattern : applicator->patterns.find(root)->second)
        all.push_back(number(*pattern));
    for (const Pattern *pattern : applicator->anyOpPatterns)
      all.push_back(number(*pattern));
    return all;
  }

  std::string inWords() const {
    std::vector<std::string> all;
    for (auto &dialect : target.legalDialects)
      all.push_back(quoted(forDialect(dialect.first(), dialect.second)));
    llvm::sort(all);
    for (auto &[name, info] : target.legalOperations) {
      all.push_back(quoted(forOp(name, info.action)));
      if (info.isRecursivelyLegal)
        all.push_back(
            quoted("what a legal '" + name.getStringRef().str() + "' holds is not looked at"));
    }
    if (target.unknownLegalityFn)
      all.push_back(quoted(forOthers()));
    return "[" + llvm::join(all, ",") + "]";
  }

private:
  static std::string is(Action action) {
    return action == Action::Legal     ? " is legal"
           : action == Action::Illegal ? " is illegal"
                                       : " is legal if its callback says so";
  }
  static std::string forOp(OperationName name, Action action) {
    return "op '" + name.getStringRef().str() + "'" + is(action);
  }
  static std::string forDialect(StringRef name, Action action) {
    return "dialect '" + name.str() + "'" + is(action);
  }
  static std::string forOthers() { return "any other op" + is(Action::Dynamic); }

  Tables &tables;
  DenseMap<OperationName, Rule> rules;
  DenseMap<const Pattern *, Id> numbers;
};

} // namespace rewritedbg
