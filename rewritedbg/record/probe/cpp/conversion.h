// One run of the driver: legalization, then the commit and the casts, or else the rollback.
#pragma once

#include "legalizer.h"
#include "types.h"

#include "llvm/Config/llvm-config.h"

namespace rewritedbg {

enum class Mode { Partial, Full, Analysis };

/// It stands between the rewriter and the driver as a listener, to hear of products and reasons.
class Conversion : public RewriterBase::ForwardingListener {
public:
  Conversion(Trace &trace, Mode mode, ArrayRef<Operation *> roots, const ConversionTarget &target,
             const ConversionConfig &config)
      : ForwardingListener(nullptr), rules(trace.tables, target),
        rewrites(trace, config.allowPatternRollback || LLVM_VERSION_MAJOR < 22), types(trace),
        legalizer(trace, rules, rewrites), trace(trace), mirror(trace.mirror), mode(mode),
        roots(roots), buildsMaterializations(config.buildMaterializations) {}

  Rules rules;
  Rewrites rewrites;
  TypeAnswers types;
  Legalizer legalizer;

  /// The driver has ordered its patterns. An analysis waits to see the copy that it works on.
  void begin(const PatternApplicator &applicator) {
    rules.applicator = &applicator;
    if (mode != Mode::Analysis)
      beginOn(roots);
  }

  /// The driver is about to try a fold or patterns. False if the op is left out of the trace.
  bool reach(Operation *op, Legalizer::Try what) {
    if (phase == Waiting && mode == Mode::Analysis)
      beginOn(Trace::moduleOf(op));
    if (phase != Legalizing)
      return false;
    trace.edits.settle();
    Node *node = legalizer.due(op);
    if (node || (node = mirror.place(op)))
      legalizer.reach(*node, what);
    return node;
  }

  /// Whether the conversion fails if this is the last that it tries.
  void tried(Operation *op, bool legalized, bool shown) {
    failing = !legalized &&
              (mode == Mode::Full || (shown ? legalizer.isIllegal() : rules.target.isIllegal(op)));
  }

  void listenTo(PatternRewriter &rewriter) {
    if (!listener) {
      listener = rewriter.getListener();
      rewriteListener = cast<RewriterBase::Listener>(listener);
      rewriter.setListener(this);
    }
  }

  /// While this is set, edits are not followed: the caller writes their outcome in some other way.
  bool deaf = false;

  /// IR that the trace has is about to be edited. Returns whether to write the edit.
  bool editing() {
    if (!deaf && phase == Legalizing && !legalizer.explainsEdit())
      endLegalizing();
    return !deaf && (phase == Legalizing || phase == Committing);
  }

  void inserting(Operation *op) {
    if (!deaf && phase == Reconciling)
      rewrites.casts.built(op);
  }

  /// The commit only unlinks ops. When the first is freed, it is over.
  void freeing(Operation *op) {
    if (!deaf && (editing(), phase == Committing))
      endCommit();
    if (!deaf && phase == Reconciling && op)
      rewrites.casts.erasing(op);
  }

  /// The error that ends a conversion comes after the step that it is about.
  void erring(Operation *op) {
    if (!deaf && phase == Legalizing && !legalizer.inBody() && !failing &&
        rewrites.casts.follows(mirror.find(op)))
      endLegalizing();
    if (phase == Committing)
      endCommit();
    if (phase == Reconciling && rewrites.casts.follows(mirror.find(op)))
      endCasts(op);
  }

  void end(bool succeeded) {
    failing = !succeeded && phase == Legalizing;
    if (phase == Waiting)
      return;
    if (phase == Legalizing)
      endLegalizing();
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
      else
        trace.syncAsChange(root->op, "changed without telling the rewriter", true);
    trace.out.event("conversion-end", succeeded);
  }

  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint previous) override {
    if (!deaf && phase == Legalizing && legalizer.inBody()) {
      trace.edits.settle();
      if (!previous.isSet())
        rewrites.note(Rewrites::Entry::Inserted, op);
    }
    listener->notifyOperationInserted(op, previous);
  }

  void notifyMatchFailure(Location location, function_ref<void(Diagnostic &)> explain) override {
    if (!deaf && legalizer.inBody()) {
      Diagnostic reason(location, DiagnosticSeverity::Remark);
      explain(reason);
      legalizer.addReason(reason.str());
    }
    ForwardingListener::notifyMatchFailure(location, explain);
  }

private:
  void beginOn(ArrayRef<Operation *> ops) {
    for (Operation *op : ops)
      if (mirror.onlyFunction.empty() || mirror.place(op)) {
        trace.syncAsChange(op, "changed before the conversion");
        nodes.push_back(mirror.find(op));
      }
    if (nodes.empty())
      return;
    phase = Legalizing;
    firstMade = mirror.made.size();
    trace.out.event("conversion",
                    mode == Mode::Partial ? "partial"
                    : mode == Mode::Full  ? "full"
                                          : "analysis",
                    nodes[0]->id, rewrites.delayed, rules.patterns(), Json{rules.inWords()});
    legalizer.beginList(ops, true);
  }

  void endLegalizing() {
    bool undone = failing || mode == Mode::Analysis;
    legalizer.endList(!failing || mode == Mode::Analysis);
    phase = undone ? Undoing : Committing;
    firstCommitted = mirror.made.size();
    if (!undone && rewrites.delayed)
      trace.steps.single("commit", nodes[0]->id, "done");
    if (!undone && !(rewrites.delayed && rewrites.waiting))
      endCommit();
  }

  void endCommit() {
    if (rewrites.delayed)
      rewrites.redirected(firstCommitted);
    rewrites.casts.beginReconciling();
    phase = Reconciling;
  }

  void endCasts(Operation *failed) {
    phase = Over;
    rewrites.casts.conclude(buildsMaterializations ? "" : "materializations are off", failed);
    mirror.finish();
  }

  Trace &trace;
  Mirror &mirror;
  const Mode mode;
  ArrayRef<Operation *> roots;
  const bool buildsMaterializations;
  SmallVector<Node *, 1> nodes;
  enum { Waiting, Legalizing, Committing, Reconciling, Undoing, Over } phase = Waiting;
  bool failing = false;
  size_t firstMade = 0, firstCommitted = 0;
};

} // namespace rewritedbg
