// One run of the driver: legalization, then the commit and the casts, or else the rollback.
#pragma once

#include "../trace/follower.h"
#include "legalizer.h"
#include "types.h"

namespace rewritedbg {

enum class Mode { Partial, Full, Analysis };

class Conversion final : public Follower {
public:
  Conversion(Trace &trace, Mode mode, Span<Op *const> ops, const ConversionTarget &target,
             const ConversionConfig &config)
      : rules(trace, target, ops[0]->attributes->context()),
        rewrites(trace, config.allowsRollback()), types(trace),
        legalizer(trace, rules, rewrites, mode != Mode::Analysis), trace(trace),
        mirror(trace.mirror), mode(mode), buildsMaterializations(config.buildsMaterializations()) {
    roots.addAll(ops);
  }

  Rules rules;
  Rewrites rewrites;
  TypeAnswers types;
  Legalizer legalizer;

  /// What tries its patterns. Others may run inside a pattern.
  const void *applicator = nullptr;
  /// The ops for which it has a pattern that may be held back by name.
  Map<const OpName *, bool> heldRoots;
  /// Set during a call of the rewriter that is written as one request.
  bool inRequest = false;

  bool isLegalizing() const { return phase == Legalizing; }
  bool inPattern() const override { return !deaf && legalizer.inBody(); }

  /// The driver has ordered its patterns. An analysis waits to see whether it works on a copy.
  void begin() {
    if (mode != Mode::Analysis)
      beginOn(roots);
  }

  /// The driver is about to try a fold or patterns. False if the op is left out of the trace.
  bool reach(Op *op, Legalizer::Try what) {
    if (phase == Waiting && mode == Mode::Analysis)
      beginOn(op->outermost() == roots[0]->outermost() ? roots : Few<Op *>{op->outermost()});
    if (phase != Legalizing)
      return false;
    trace.edits.settle();
    legalizer.completeList();
    Node *node = legalizer.due(op);
    if (node || (node = mirror.place(op)))
      legalizer.reach(*node, what);
    return node;
  }

  void addReason(Text reason) override { legalizer.addReason(reason); }
  void pause() override { trace.edits.settle(); }

  bool editing(bool addsOp = false) override {
    if (phase == Legalizing && !legalizer.explainsEdit())
      endLegalizing();
    if (phase == BuildingEarly && !addsOp)
      beginCommit();
    return phase == Legalizing || phase == Committing;
  }

  void inserting(Op *op) override {
    if (phase == Reconciling || phase == BuildingEarly)
      rewrites.casts.built(op);
  }

  /// The commit only unlinks ops. When the first is freed, it is over.
  void freeing(Op *op) override {
    if (Node *node = op && inPattern() ? mirror.find(op) : nullptr)
      legalizer.freeing(*node);
    if (editing(), phase == Committing)
      endCommit();
    if (phase == Reconciling && op)
      rewrites.casts.erasing(op);
  }

  /// The error that ends a conversion comes after the step that it is about, and before the
  /// rollback.
  void erring(Op *op, Text message) {
    bool isAboutCast = op && rewrites.casts.follows(mirror.find(op));
    if (phase == Legalizing && !deaf && !legalizer.inAttempt() && !legalizer.inFolder()) {
      if (saysOpIsIllegal(message) && !saysOpWasErased(message))
        failing = true;
      else if (isAboutCast || (driver.isOneToOne && saysDriverFailed(message)))
        endLegalizing();
    }
    if (phase == BuildingEarly && saysDriverFailed(message)) {
      phase = Undoing;
      if (op)
        rewrites.casts.fail(op);
    }
    if (phase == Committing)
      endCommit();
    if (phase == Reconciling && isAboutCast)
      endCasts(op);
  }

  void end(bool succeeded) {
    failing = !succeeded && phase == Legalizing;
    if (phase == Waiting)
      return;
    if (phase == Legalizing)
      endLegalizing();
    if (phase == BuildingEarly)
      beginCommit();
    if (phase == Committing)
      endCommit();
    if (phase == Reconciling)
      endCasts(nullptr);
    rewrites.unmarkFrom(0);
    if (phase == Undoing && rewrites.delayed)
      trace.steps.single("rollback", nodes[0]->id, "done",
                         trace.tables.text(mode == Mode::Analysis
                                               ? "an analysis leaves its input as it was"
                                               : "the conversion failed, so all is undone"));
    for (size_t index = firstMade; phase == Undoing && index < mirror.made.size(); ++index)
      if (mirror.made[index]->destroyed()) // It may have been made outside the roots.
        mirror.layout.erase(mirror.made[index]);
    for (Node *root : nodes)
      if (!root->op)
        mirror.layout.erase(root);
      else if (phase == Undoing && rewrites.delayed)
        trace.sync(root->op);
      else if (!mirror.onlyFunction.empty())
        trace.syncAsChange(root->op, "changed for the sake of other functions");
      else if (!driver.tellsReplacements)
        trace.syncAsChange(root->op, "changed in ways that the probe cannot hear in this build");
      else
        trace.syncAsChange(root->op, "changed without telling the rewriter", true);
    trace.out.event("conversion-end", succeeded);
  }

  void inserted(Op *op) override {
    if (phase != Legalizing)
      return;
    if (legalizer.inFolder())
      legalizer.folderMade(op);
    else if (legalizer.inBody())
      rewrites.note(Rewrites::Entry::Inserted, op), rewrites.hazards.tell(op);
    trace.edits.settle();
  }

  void modified(Op *op) override {
    if (inPattern())
      rewrites.hazards.tell(op);
  }

private:
  void beginOn(const Few<Op *> &ops) {
    for (Op *op : ops)
      if (mirror.onlyFunction.empty() || mirror.place(op)) {
        trace.syncAsChange(op, "changed before the conversion");
        nodes.add(mirror.find(op));
      }
    if (nodes.empty())
      return;
    phase = Legalizing;
    firstMade = mirror.made.size();
    if (!rules.areKnown())
      trace.out.notice("unread");
    trace.out.event("conversion",
                    mode == Mode::Partial ? "partial"
                    : mode == Mode::Full  ? "full"
                                          : "analysis",
                    nodes[0]->id, rewrites.delayed, rules.orderedPatterns(), Json{rules.inWords()});
    legalizer.beginList(ops, true);
  }

  void endLegalizing() {
    legalizer.endList(!failing || mode == Mode::Analysis);
    if (failing || mode == Mode::Analysis)
      phase = Undoing;
    else if (driver.isOneToOne)
      phase = BuildingEarly;
    else
      beginCommit();
  }

  void beginCommit() {
    phase = Committing;
    firstCommitted = mirror.made.size();
    if (rewrites.delayed)
      trace.steps.single("commit", nodes[0]->id, "done");
    if (driver.isOneToOne)
      rewrites.casts.endEarlyBuilding();
    if (!(rewrites.delayed && rewrites.waiting))
      endCommit();
  }

  void endCommit() {
    if (rewrites.delayed)
      rewrites.redirected(firstCommitted);
    rewrites.casts.beginReconciling();
    phase = Reconciling;
  }

  void endCasts(Op *failed) {
    phase = Over;
    rewrites.casts.conclude(buildsMaterializations ? "" : "materializations are off", failed);
    mirror.finish();
  }

  Trace &trace;
  Mirror &mirror;
  const Mode mode;
  const bool buildsMaterializations;
  Few<Op *> roots;
  Few<Node *> nodes;
  enum {
    Waiting,
    Legalizing,
    BuildingEarly,
    Committing,
    Reconciling,
    Undoing,
    Over
  } phase = Waiting;
  bool failing = false;
  size_t firstMade = 0, firstCommitted = 0;
};

} // namespace rewritedbg
