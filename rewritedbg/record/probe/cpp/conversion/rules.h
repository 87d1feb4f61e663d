// What a conversion was set up with: its target's rules and its patterns.
#pragma once

#include "../trace/trace.h"

namespace rewritedbg {

/// The target's callbacks are never called from here: they are the user's, and may print or crash.
class Rules {
public:
  using Action = ConversionTarget::Action;

  Rules(Trace &trace, const ConversionTarget &target, void *context)
      : target(&target), tables(trace.tables), sites(trace.sites), all(target.rules(context)) {}

  const ConversionTarget *const target;

  struct Rule {
    /// Whether an op that the target did not find legal is illegal. A callback may also abstain,
    /// which shows only when the driver goes on without the op.
    bool forbids = false;
    Id text = 0;
  };

  bool areKnown() const { return all.has_value(); }

  Rule of(const OpName *name) {
    Rule *known = rules.find(name);
    return known ? *known : rules[name] = find(name);
  }

  /// The driver has given a pattern its benefit, by which it orders those of one root.
  void weighed(const Pattern &pattern, uint16_t benefit) {
    if (!numbers.find(&pattern) && benefit != Pattern::neverMatches)
      patterns.push_back({pattern.root() ? pattern.root()->text() : "", benefit, &pattern});
    numbers[&pattern];
  }

  Id number(const Pattern &pattern) {
    Id &number = numbers[&pattern];
    return number ? number : number = tables.pattern(pattern);
  }

  /// By root, and for each root in the order in which they are tried.
  Ids orderedPatterns() {
    std::stable_sort(patterns.begin(), patterns.end(), [](auto &a, auto &b) {
      return std::tuple(a.root.empty(), a.root, b.benefit, a.tieBreak()) <
             std::tuple(b.root.empty(), b.root, a.benefit, b.tieBreak());
    });
    Ids ordered;
    for (Weighed &each : patterns)
      ordered.add(number(*each.pattern));
    return ordered;
  }

  std::string inWords() {
    if (!all)
      return "[]";
    std::string json;
    auto add = [&](const std::string &rule) { json += (json.empty() ? "" : ",") + quoted(rule); };
    std::stable_sort(all->dialects.begin(), all->dialects.end(),
                     [](auto &a, auto &b) { return a.name < b.name; });
    for (auto [name, action, callback] : all->dialects)
      add(forDialect(name, action));
    for (ConversionTarget::OpRule &rule : all->ops) {
      add(forOp(rule));
      if (rule.isRecursive)
        add("what a legal '" + std::string(rule.name->text()) + "' holds is not looked at");
    }
    if (all->callbackForOthers)
      add(forOthers());
    return "[" + json + "]";
  }

private:
  Rule find(const OpName *name) {
    if (!all)
      return {false, tables.text("the target's rules could not be read")};
    for (ConversionTarget::OpRule &rule : all->ops)
      if (rule.name == name)
        return made(rule.action, forOp(rule), rule.callback.entry());
    for (auto [dialect, action, callback] : all->dialects)
      if (dialect == name->dialect())
        return made(action, forDialect(dialect, action), callback);
    return all->callbackForOthers ? made(Action::Dynamic, forOthers(), all->callbackForOthers)
                                  : Rule{false, tables.text("the target has no rule for this op")};
  }

  Rule made(Action action, Text words, Address callback) {
    Id text = tables.text(words);
    if (action == Action::Dynamic)
      tables.callback("legality", text, sites.single("callback", callback));
    return {action != Action::Legal, text};
  }

  static std::string is(Action action) {
    return action == Action::Legal     ? " is legal"
           : action == Action::Illegal ? " is illegal"
                                       : " is legal if its callback says so";
  }
  static std::string forOp(const ConversionTarget::OpRule &rule) {
    return "op '" + std::string(rule.name->text()) + "'" + is(rule.action);
  }
  static std::string forDialect(Text name, Action action) {
    return "dialect '" + std::string(name) + "'" + is(action);
  }
  static std::string forOthers() { return "any other op" + is(Action::Dynamic); }

  struct Weighed {
    Text root;
    uint16_t benefit;
    const Pattern *pattern;

    /// Those that take an interface's ops come in the order of a hash table.
    Text tieBreak() const { return pattern->takesAnyOp() || !root.empty() ? "" : pattern->name(); }
  };

  Tables &tables;
  Sites &sites;
  std::optional<ConversionTarget::Rules> all;
  std::vector<Weighed> patterns;
  Map<const OpName *, Rule> rules;
  Map<const Pattern *, Id> numbers;
};

} // namespace rewritedbg
