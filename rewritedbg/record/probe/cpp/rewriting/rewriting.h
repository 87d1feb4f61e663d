// Writes the steps of a pass, or of a run of the greedy or the walk driver. In these, unlike in a
// conversion, each change takes effect at once.
#pragma once

#include "../trace/follower.h"
#include "changes.h"

namespace rewritedbg {

class Rewriting final : public Follower {
public:
  /// An op that this many rewrites have led to, one after another, is taken to be in a loop.
  static constexpr uint16_t mostGenerations = 2000;

  enum Kind { Plain, Walk, Greedy, GreedyOnOps };

  Rewriting(Trace &trace, Node &root, Kind kind)
      : kind(kind), trace(trace), steps(trace.steps), mirror(trace.mirror), root(root),
        changes(trace), hazards(trace.out, mirror) {
    if (kind != Plain)
      steps.begin("driver", root.id, "unknown",
                  trace.tables.text(kind == Walk ? "walk" : "greedy"));
  }

  const Kind kind;

  /// `outcome` is the driver's.
  void end(const char *outcome = nullptr) {
    closeAll();
    if (isLooping)
      catchUp("changed by the rewrites that were not stored");
    if (kind != Plain)
      steps.end(outcome);
  }

  /// Whether the greedy driver's own code is running, and no pattern's or folder's.
  bool isDriving() const { return kind >= Greedy && !deaf && !bodies; }

  /// An iteration gathers constants, and then `runs` its worklist. It may have no constants.
  void iterate(bool runs) {
    if (kind != Greedy)
      return;
    if (!iterations || hasRun) {
      closeAll();
      steps.begin("iteration", root.id, "done", trace.tables.text(std::to_string(++iterations)));
      frames.push_back({Frame::Iteration, &root, steps.count()});
    }
    hasRun = runs;
    if (runs)
      closeUpTo(Frame::Iteration);
  }

  /// The driver has taken an op from its list. False if that is left out of the trace.
  bool visit(Op *op, bool isDead) {
    closeUpTo(Frame::Iteration);
    Node *node = deaf ? nullptr : mirror.place(op);
    if (node) {
      steps.begin("visit", node->id, isDead ? "erased" : "unchanged");
      frames.push_back({Frame::Visit, node, isDead ? steps.count() : 0});
    }
    return node;
  }

  /// A fold or patterns are about to be tried on an op. False if it is left out of the trace.
  bool reach(Op *op, bool forPatterns) {
    if (kind == Plain || bodies) { // Someone tries patterns with no driver.
      pause();
      subject = mirror.place(op);
      return subject;
    }
    if (top(Frame::Fold) && forPatterns) // The driver could not make the fold's constants.
      close("unchanged");
    if ((!top(Frame::Visit) || frames.back().node->op != op || frames.back().isOver) &&
        !visit(op, false))
      return false;
    frames.back().isOver = forPatterns;
    subject = frames.back().node;
    return true;
  }

  void beginFold() {
    start = steps.beginRevisable("fold", subject->id);
    frames.push_back({Frame::Fold, subject, steps.count()});
    ++bodies;
  }

  /// The step stays open while the driver puts the result in the op's place.
  void endFold(bool folded) {
    --bodies;
    closeUpTo(Frame::Fold);
    trace.edits.settle();
    if (folded && frames.back().node->op)
      trace.tables.folder(frames.back().node->op->name);
    if (folded)
      touched(*frames.back().node);
    else if (steps.retract(start))
      frames.pop_back();
    else
      close("unchanged");
  }

  void beginAttempt(const Pattern &pattern) {
    if (top(Frame::Attempt) && frames.back().node == subject) // An action handler skipped it.
      --bodies, close("unknown");
    Id &number = numbers[&pattern];
    if (!number)
      number = trace.tables.pattern(pattern);
    start = steps.beginRevisable("pattern", subject->id, number);
    frames.push_back({Frame::Attempt, subject, steps.count()});
    frames.back().firstMade = mirror.made.size();
    frames.back().before = subject->op ? Hazards::Glance(subject->op) : Hazards::Glance();
    ++bodies;
  }

  void endAttempt(bool applied) {
    --bodies;
    closeUpTo(Frame::Attempt);
    subject = frames.back().node;
    lookForUntold(applied);
    if (applied)
      return touched(*subject), close("applied");
    if (frames.back().hasEdits)
      changes.write();
    if (reasons.text.empty() && steps.revise(start, "declined"))
      return frames.pop_back();
    close("declined");
  }

  /// The patterns have had their turn, though one of them may not have been heard to end.
  void endPatterns() {
    if (top(Frame::Attempt) && frames.back().node == subject)
      --bodies, close("unknown");
  }

  /// The driver is about to tidy its regions, which is written only once it is done.
  void beginTidying() { closeUpTo(Frame::Iteration); }

  void catchUp(Text remark) {
    if (root.op)
      trace.syncAsChange(root.op, remark);
    changes.skip();
  }

  void replace(Op *op, Values values) {
    trace.edits.settle();
    Node *node = mirror.find(op);
    if (!node || !node->written)
      return;
    editing(false);
    changes.replace(*node, values);
    concern(*node);
  }

  bool editing(bool) override {
    if (frames.empty() || (frames.back().step != steps.count() || top(Frame::Iteration)))
      beginChange();
    return frames.back().hasEdits = true;
  }

  /// Outside a driver, a rewrite is taken to be over when the op that it concerns is erased.
  void freeing(Op *op) override {
    trace.edits.settle();
    Node *node = op ? mirror.find(op) : nullptr;
    if (!node || !node->stands() || !editing(false))
      return;
    hazards.checkUnused(*node);
    if (top(Frame::Attempt))
      hazards.erasing(*node, frames.back().firstMade, op == announced);
    announced = nullptr;
    if (concern(*node)) {
      trace.edits.leaving(op);
      close(nullptr);
    }
  }

  void pause() override {
    if (top(Frame::Change))
      close(nullptr);
    else
      changes.write();
  }

  void resume() { changes.skip(); }

  bool inPattern() const override { return !deaf && bodies; }

  void addReason(Text more) override { reasons.add(more, trace.sites.here()); }

  void modified(Op *op) override {
    if (mirror.has(op))
      editing(false), changes.touch(op, trace.sites.here());
    inserted(op);
  }

  void inserted(Op *op) override {
    if (bodies)
      hazards.tell(op);
  }

  void erased(Op *op) override { announced = op; }

private:
  struct Frame {
    /// A change is made of edits that no fold or pattern accounts for.
    enum Kind { Iteration, Visit, Fold, Attempt, Change } kind;
    Node *node;
    /// Edits are its own for as long as this is the latest step.
    Id step;
    bool hasEdits = false, isOver = false;
    /// For an attempt.
    size_t firstMade = 0;
    Hazards::Glance before = {};
  };

  bool top(Frame::Kind kind) const { return !frames.empty() && frames.back().kind == kind; }

  /// Not where a driver has run inside the attempt, whose edits cannot be told from the pattern's.
  void lookForUntold(bool applied) {
    Frame &attempt = frames.back();
    if (attempt.step == steps.count() && (applied || attempt.hasEdits || !subject->op ||
                                          Hazards::Glance(subject->op) != attempt.before)) {
      trace.edits.settle();
      hazards.look(*subject, attempt.before, attempt.firstMade);
    }
    if (!bodies)
      hazards.forget();
  }

  void touched(Node &node) {
    if (node.op && node.stands())
      editing(false), changes.touch(node.op);
    closeUpTo(Frame::Attempt, Frame::Fold);
  }

  void beginChange() {
    if (top(Frame::Change))
      close(nullptr);
    if (isDriving() && (frames.empty() || top(Frame::Iteration))) {
      steps.begin("change", root.id, "done",
                  trace.tables.text("constants were hoisted and merged"));
      frames.push_back({Frame::Change, &root, steps.count(), false, true});
    } else {
      start = steps.beginRewrite(frames.empty() ? root.id : frames.back().node->id);
      frames.push_back({Frame::Change, nullptr, steps.count()});
      lastOldId = trace.out.counts.nodes;
    }
  }

  /// Makes the open rewrite the step of an op, unless it has one. Returns whether it is that op's.
  bool concern(Node &node) {
    if (!top(Frame::Change) || frames.back().isOver)
      return false;
    if (!frames.back().node && node.id <= lastOldId && node.stands())
      steps.reviseOp(start, (frames.back().node = &node)->id);
    return frames.back().node == &node;
  }

  void closeAll() {
    while (!frames.empty())
      close(nullptr);
  }

  void closeUpTo(Frame::Kind kind, Frame::Kind other = Frame::Iteration) {
    while (!frames.empty() && !top(kind) && !top(other))
      close(nullptr);
  }

  void close(const char *outcome) {
    Frame frame = frames.back();
    bool rewrote = outcome ? outcome == Text("applied") : frame.kind == Frame::Fold;
    uint16_t generation = rewrote ? ++frame.node->generation : 0;
    if (frame.hasEdits)
      changes.write(generation);
    frames.pop_back();
    if (frame.kind == Frame::Visit)
      return steps.end(frame.hasEdits && !frame.step ? "changed" : nullptr);
    if (frame.kind == Frame::Attempt)
      steps.end(outcome, rewrote ? 0 : trace.tables.text(reasons.text), nullptr, reasons.sites),
          reasons.clear();
    else
      steps.end(rewrote ? "folded" : outcome);
    if (rewrote && top(Frame::Visit))
      frames.back().hasEdits = frames.back().isOver = true;
    if (generation >= mostGenerations && !bodies && kind != Plain)
      stopStoring(*frame.node);
  }

  void stopStoring(Node &node) {
    node.generation = 0;
    closeAll();
    trace.out.notice("repeating", Id(mostGenerations));
    deaf = isLooping = true;
  }

  Trace &trace;
  Steps &steps;
  Mirror &mirror;
  Node &root;
  Changes changes;
  Hazards hazards;
  /// The op whose erasure the driver has last heard of.
  Op *announced = nullptr;
  std::vector<Frame> frames;
  /// The op that a fold or patterns are tried on.
  Node *subject = nullptr;
  /// Where the latest step that may yet be revised was written.
  Steps::Written start = {};
  Map<const Pattern *, Id> numbers;
  Reasons reasons;
  Id lastOldId = 0;
  unsigned bodies = 0, iterations = 0;
  bool hasRun = false, isLooping = false;
};

} // namespace rewritedbg
