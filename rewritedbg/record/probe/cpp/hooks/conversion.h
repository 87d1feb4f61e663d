// Hooks on the conversion driver: its start and end, its folds and its attempts.
#pragma once

#include "conversion_rewriter.h"
#include "holding.h"

namespace rewritedbg {

template <typename Function>
bool converting(Mode mode, Span<Op *const> ops, const ConversionTarget *target,
                const ConversionConfig &config, const Function &convert) {
  if (ops.empty() || !driver.isHeard || (current && current->starting == target))
    return convert(); // In the last case, one entry point has called another.
  Scope scope(ops[0]);
  Session *session = scope.recording;
  Conversion *run = nullptr;
  Activity before;
  watch(session, [&] {
    before = *session;
    if (session->isShowing())
      run = new Conversion(*session, mode, ops, *target, config);
    if (run || !session->follower)
      session->follow(nullptr, run);
    session->starting = target;
  });
  bool succeeded = convert();
  watch(session, [&] {
    if (run)
      run->end(succeeded);
    delete run;
    session->goBackTo(before);
  });
  return succeeded;
}

#define ENTRY_POINTS(mode, one, many)                                                              \
  REPLACE(bool, one, Op *op, ConversionTarget *target, void *patterns, ConversionConfig config) {  \
    return converting(mode, {&op, 1}, target, config,                                              \
                      [&] { return original(op, target, patterns, config); });                     \
  }                                                                                                \
  REPLACE(bool, many, Span<Op *const> ops, ConversionTarget *target, void *patterns,               \
          ConversionConfig config) {                                                               \
    return converting(mode, ops, target, config,                                                   \
                      [&] { return original(ops, target, patterns, config); });                    \
  }

ENTRY_POINTS(Mode::Partial, convertOnePartly, convertManyPartly)
ENTRY_POINTS(Mode::Full, convertOneFully, convertManyFully)
ENTRY_POINTS(Mode::Analysis, analyzeOne, analyzeMany)

REPLACE(Legality, isLegal, const ConversionTarget *target, Op *op) {
  // An op whose rewrite is held back must be able to stay.
  bool isHeld = current && !rescue && current->options.holds && isSpent(current) &&
                (isCounted(current, false) ||
                 (current->conversion && current->conversion->heldRoots.find(op->name)));
  Legality found = isHeld ? Legality{false, true} : original(target, op);
  Session *session = op->regionCount ? rewritedbg::session() : nullptr;
  if (Conversion *run = heardIn(session); run && target == run->rules.target)
    watch(session,
          [&] { session->mirror.node(op).coversContents = found.isLegal && found.isRecursive; });
  return found;
}

template <typename Function>
bool folding(void *builder, Op *op, SmallVector<Value *const> *values, const Function &fold) {
  Session *session = rewritedbg::session();
  Conversion *run = heardIn(session);
  if (!run || run->legalizer.inBody() || run->legalizer.inFolder())
    return fold();
  bool isShown = false;
  watch(session, [&] {
    if ((isShown = run->reach(op, Legalizer::Fold)))
      Listener::listenTo(builder), run->legalizer.beginFolder();
  });
  if (!isShown)
    return run->isLegalizing() ? unheard(fold) : fold();
  bool folded = unlessHeldBack(session, false, fold);
  watch(session,
        [&] { folded ? run->legalizer.folded(values->items()) : run->legalizer.notFolded(); });
  return folded;
}

/// Only the driver asks for the `constants`; `createOrFold` does not.
REPLACE(bool, fold, void *builder, Op *op, SmallVector<Value *const> *values, void *constants) {
  auto asItIs = [&] { return original(builder, op, values, constants); };
  return constants ? folding(builder, op, values, asItIs) : asItIs();
}

REPLACE(bool, foldUntil20, void *builder, Op *op, SmallVector<Value *const> *values) {
  return folding(builder, op, values, [&] { return original(builder, op, values); });
}

/// Tries patterns for the conversion driver.
template <typename Function>
bool legalizing(Session *session, Op *op, void *rewriter, Attempts given, const Function &apply) {
  auto asItIs = [&] { return apply(given); };
  Conversion *run = heardIn(session);
  if (!run)
    return asItIs();
  bool isShown = false;
  watch(session, [&] {
    if ((isShown = run->reach(op, Legalizer::Patterns)))
      Listener::listenTo(builderOf(rewriter));
  });
  if (!isShown)
    return unheard(asItIs);
  Legalizer &legalizer = run->legalizer;
  auto beginning = [&](const Pattern *pattern) {
    bool applies = !given.canApply || given.canApply(pattern);
    watch(session, [&] {
      legalizer.beginPattern(*pattern);
      run->types.beginAttempt();
      if (applies)
        return;
      legalizer.addReason("the pattern was already applied further up, and does not declare "
                          "bounded recursion",
                          "recursion");
      legalizer.endFailedPattern();
    });
    return applies;
  };
  auto failing = [&](const Pattern *pattern) {
    Calling driver(session, nullptr);
    if (legalizer.inBody())
      watch(session, [&] { legalizer.endBody(false); });
    if (given.onFailure)
      given.onFailure(pattern);
    watch(session, [&] { legalizer.endFailedPattern(); });
  };
  auto matching = [&](const Pattern *pattern) {
    Calling driver(session, nullptr);
    watch(session, [&] { legalizer.endBody(true); });
    bool legalized = !given.onSuccess || given.onSuccess(pattern);
    watch(session, [&] { legalizer.endProducts(legalized); });
    return legalized;
  };
  bool applied = apply(Attempts::of(beginning, failing, matching));
  if (!applied)
    watch(session, [&] { legalizer.endPatterns(); });
  return applied;
}

/// Takes a pattern's place while the driver remaps its operands, to see what it is given.
struct StandIn : ConversionPattern {
  StandIn(ConversionPattern *pattern, Session *session)
      : ConversionPattern(*pattern), pattern(pattern), session(session) {
    static Body table[] = {body<0>, body<1>, body<2>, body<3>, body<4>,  body<5>,
                           body<6>, body<7>, body<8>, body<9>, body<10>, body<11>};
    virtuals = table;
  }

  /// Which of a pattern's virtual functions is its body depends on the version.
  template <int slot>
  static bool body(ConversionPattern *self, Op *op, void *operands, size_t count, void *rewriter) {
    ConversionPattern *pattern = static_cast<StandIn *>(self)->given(op, operands, count);
    return pattern->virtuals[slot](pattern, op, operands, count, rewriter);
  }

  __attribute__((noinline)) ConversionPattern *given(Op *op, void *operands, size_t count) {
    wasReached = true;
    watch(count ? session : nullptr, [&] {
      Groups<Value *> groups = remapped(operands, count);
      session->conversion->rewrites.remapped(op->operandValues(), groups, firstMade);
      Groups<Id> ids = {session->mirror.ids(groups.items), groups.ends};
      session->out.event("remap", Packed{ids});
    });
    return pattern;
  }

  /// The driver gives its own reason only in a build with assertions.
  void explainFailure(Op *op) {
    Conversion &run = *session->conversion;
    run.rewrites.remapped({}, {}, firstMade);
    Span<Use<Value>> operands = op->operands();
    for (size_t index = 0; !run.types.failures.empty() && index < operands.size(); ++index)
      if (Type type = operands[index].used->type(); type == run.types.failures.back())
        return run.legalizer.addReason("unable to convert type for operand #" +
                                           std::to_string(index) + ", type was '" +
                                           session->tables.spell(type) + "'",
                                       "operand-type");
  }

  ConversionPattern *const pattern;
  Session *const session;
  const size_t firstMade = session->mirror.made.size();
  bool wasReached = false;
};

REPLACE(bool, remapOperands, ConversionPattern *pattern, Op *op, void *rewriter) {
  Session *session = rewritedbg::session();
  if (Conversion *run = heardIn(session); !run || !run->inPattern())
    return original(pattern, op, rewriter);
  StandIn standIn(pattern, session);
  bool matched = original(&standIn, op, rewriter);
  if (!standIn.wasReached)
    watch(session, [&] { standIn.explainFailure(op); });
  return matched;
}

/// A pattern has ops legalized before it goes on. `list` gives them.
template <typename List, typename Function>
bool legalizingEarly(const List &list, bool deep, const Function &legalize) {
  Session *session = rewritedbg::session();
  Conversion *run = heardIn(session);
  if (!run || !run->inPattern())
    return legalize();
  watch(session, [&] { session->edits.settle(), run->legalizer.beginList(list(), deep); });
  Calling driver(session, nullptr);
  bool succeeded = legalize();
  watch(session, [&] { run->legalizer.endList(succeeded); });
  return succeeded;
}

REPLACE(bool, legalizeOp, void *rewriter, Op *op) {
  return legalizingEarly([&] { return Few<Op *>{op}; }, false,
                         [&] { return original(rewriter, op); });
}

REPLACE(bool, legalizeRegion, void *rewriter, Region *region) {
  auto list = [&] {
    Few<Op *> ops;
    for (Block *block : region->blocks())
      ops.addAll(block->ops());
    return ops;
  };
  return legalizingEarly(list, true, [&] { return original(rewriter, region); });
}

} // namespace rewritedbg
