// Writes the steps of legalization: verdicts, folds, patterns and rollbacks.
//
// The driver cannot be heard to find an op legal. But it takes ops from lists whose order is
// known, and tries a fold or patterns on each that is not legal: those it passed over were.
#pragma once

#include "rewrites.h"
#include "rules.h"

namespace rewritedbg {

class Legalizer {
public:
  Legalizer(Trace &trace, Rules &rules, Rewrites &rewrites, bool stopsAtIllegalOps)
      : trace(trace), steps(trace.steps), mirror(trace.mirror), rules(rules), rewrites(rewrites),
        stopsAtIllegalOps(stopsAtIllegalOps) {}

  enum Try { Fold = 1, Patterns = 2 };

  /// The driver is about to take these ops in turn, each with all that it holds if `deep`.
  void beginList(Span<Op *const> ops, bool deep) {
    push(Frame::List, nullptr);
    for (Op *op : ops)
      (deep ? unlisted : queue).push_back(&mirror.node(op));
  }

  /// What ops hold is listed only once the driver has asked which of them are recursively legal.
  void completeList() {
    if (!unlisted.empty())
      for (Node *node : std::exchange(unlisted, {}))
        enqueueAll(*node);
  }

  void endList(bool reachedTheEnd) {
    completeList();
    closeUpTo(Frame::List, reachedTheEnd);
    if (reachedTheEnd)
      passOver(nullptr);
    pop();
  }

  /// The node of an op that is in hand or soon due. It is cheaper to find here than by address.
  Node *due(Op *op) {
    if (Node *node = frames.back().node; node && node->op == op)
      return node;
    size_t next = frames[frames.size() - (frames.back().kind == Frame::Verdict ? 2 : 1)].next;
    for (Node *node : tail(queue, next).first(16))
      if (node->op == op && node->written)
        return node;
    return nullptr;
  }

  /// The driver is about to try something on an op that it did not find legal.
  void reach(Node &node, Try what) {
    while (true) {
      Frame &top = frames.back();
      if (top.kind == Frame::Verdict && top.node == &node && !top.legalized && !(top.tried & what))
        break;
      if (top.kind == Frame::Verdict ||
          (top.kind == Frame::Folding && (top.stuck || !awaits(node))))
        close(true);
      else
        beginVerdict(node);
    }
    frames.back().tried |= what;
  }

  void beginFolder() { frames.back().inFolder = true; }
  bool inFolder() const { return !frames.empty() && frames.back().inFolder; }

  void notFolded() {
    if (frames.back().kind == Frame::Folding) {
      rewrites.refreshFrom(frames.back().firstEntry, frames.back().firstMade);
      steps.end("unchanged");
      pop();
    } else {
      frames.back().inFolder = false;
      frames.back().owesFold = true;
      if (frames.back().illegal || frames.back().hadPatterns)
        writeIdleFold();
    }
  }

  /// With no `values` the op was folded in place, and the driver takes it again.
  void folded(Values values) {
    beginFold();
    Node &node = *frames.back().node;
    frames.back().inFolder = false;
    trace.tables.folder(node.op->name);
    rewrites.note(Rewrites::Entry::Touched, node.op);
    rewrites.refreshFrom(frames.back().firstEntry, frames.back().firstMade);
    rewrites.refreshUsersFrom(frames.back().firstMade);
    for (auto [kind, constant, site] : tail(rewrites.journal, frames.back().firstEntry))
      if (kind == Rewrites::Entry::Inserted)
        queue.push_back(constant);
    frames.back().inPlace = values.empty();
    frames.back().firstMade = mirror.made.size();
    values.empty() ? queue.push_back(&node) : rewrites.replace(node.op, values);
  }

  void beginPattern(const Pattern &pattern) {
    if (frames.back().kind == Frame::Attempt) // An action handler skipped the one before.
      endPattern("unknown");
    frames.back().hadPatterns = true;
    writeIdleFold();
    steps.begin("pattern", frames.back().node->id, "unknown", rules.number(pattern));
    push(Frame::Attempt, frames.back().node);
    frames.back().inBody = true;
    frames.back().before = Hazards::Glance(frames.back().node->op);
    rewrites.note(Rewrites::Entry::Touched, frames.back().node->op);
  }

  /// The pattern in hand is about to free an op, which the driver would only have marked.
  void freeing(Node &node) {
    rewrites.hazards.erasing(node, frames.back().firstMade, node.replaced);
  }

  bool inBody() const { return !frames.empty() && frames.back().inBody; }

  bool inAttempt() const {
    return anyOf(frames, [](const Frame &frame) { return frame.kind == Frame::Attempt; });
  }

  /// A fold has made a constant.
  void folderMade(Op *op) {
    beginFold();
    rewrites.note(Rewrites::Entry::Inserted, op);
  }

  void addReason(Text reason, const char *ground = nullptr) {
    frames.back().ground = ground;
    frames.back().reasons.add(reason, ground ? 0 : trace.sites.here());
  }

  /// If it matched, the driver goes on to the ops that it modified, and then to those it made.
  void endBody(bool matched) {
    Frame &attempt = frames.back();
    attempt.inBody = false;
    Node &root = *attempt.node;
    Id shape = root.shape;
    trace.edits.settle();
    rewrites.hazards.look(root, attempt.before, attempt.firstMade);
    rewrites.refreshFrom(attempt.firstEntry, attempt.firstMade);
    rewrites.refreshUsersFrom(attempt.firstMade);
    // The patterns in the driver's own source file may have the hook on modifying an op inlined.
    if (root.op && root.shape != shape && rewrites.hazards.wasTold(root.op))
      rewrites.note(Rewrites::Entry::Modified, root.op);
    if (!matched)
      return;
    for (auto wanted : {Rewrites::Entry::Modified, Rewrites::Entry::Inserted}) {
      size_t first = queue.size();
      for (auto [kind, node, site] : tail(rewrites.journal, attempt.firstEntry))
        if (kind == wanted && !node->isListed)
          queue.push_back(node), node->isListed = true;
      for (Node *node : tail(queue, first))
        node->isListed = false;
      if (wanted == Rewrites::Entry::Modified)
        attempt.firstCreated = queue.size();
    }
  }

  void endProducts(bool legalized) {
    closeUpTo(Frame::Attempt, legalized);
    Frame &attempt = frames.back();
    if (legalized) {
      passOver(nullptr);
      frames[frames.size() - 2].legalized = true;
      return endPattern("applied");
    }
    beginRollback();
    attempt.reasons = {"failed to legalize the blocks that it moved or made"};
    attempt.ground = !attempt.stuck                         ? nullptr
                     : attempt.next <= attempt.firstCreated ? "changed"
                                                            : "made";
    if (attempt.stuck)
      attempt.reasons.text =
          (attempt.next <= attempt.firstCreated ? "failed to legalize operation updated in-place '"
                                                : "failed to legalize generated operation '") +
          std::string(attempt.stuck->text()) + "'";
  }

  void endFailedPattern() { endPattern(frames.back().rollingBack ? "rolled-back" : "declined"); }

  void endPatterns() {
    if (frames.back().kind == Frame::Attempt)
      endPattern("unknown");
  }

  /// The IR is about to be edited. False if that is no part of legalizing an op.
  bool explainsEdit() {
    if (inFolder())
      beginFold();
    Frame &top = frames.back();
    if (top.kind == Frame::Attempt || top.inFolder)
      return true;
    if (top.kind == Frame::Folding && (top.rollingBack || isBeingReplaced(top)))
      return true;
    if (top.kind == Frame::Verdict && !top.legalized && top.tried & Patterns && rewrites.delayed) {
      Frame &parent = frames[frames.size() - 2];
      if (parent.kind == Frame::Attempt || (parent.kind == Frame::Folding && !parent.inPlace)) {
        close(false);
        beginRollback();
        return true;
      }
    }
    return inAttempt();
  }

private:
  struct Frame {
    enum Kind { List, Verdict, Folding, Attempt } kind;
    Node *node;
    /// Its part of the queue runs from `first` to the queue's end, once the frames above are gone.
    size_t first, next, firstEntry, firstMade, firstCreated = 0;
    /// For a verdict.
    const OpName *name = nullptr;
    int tried = 0;
    bool illegal = false, hadPatterns = false, owesFold = false, legalized = false;
    /// For a fold or a pattern. `stuck` is its product that could not be legalized.
    bool inPlace = false, inFolder = false, inBody = false, rollingBack = false;
    const OpName *stuck = nullptr;
    Reasons reasons = {};
    const char *ground = nullptr;
    Hazards::Glance before = {};
  };

  void push(Frame::Kind kind, Node *node) {
    size_t end = queue.size();
    frames.push_back({kind, node, end, end, rewrites.journal.size(), mirror.made.size()});
  }

  void pop() {
    queue.resize(frames.back().first);
    frames.pop_back();
  }

  /// In the driver's order: blocks depth first from the entry, and an op before what it holds.
  void enqueueAll(Node &node) {
    queue.push_back(&node);
    for (unsigned number = 0; node.regions && !node.coversContents && number < node.op->regionCount;
         ++number)
      for (Node *inner : depthFirst(node.op->region(number)))
        while ((inner = inner->next) && inner->written && !inner->isLabel)
          if (inner->op)
            enqueueAll(*inner);
  }

  Few<Node *> depthFirst(Region *region) {
    Few<Node *> labels;
    std::vector<Block *> pending;
    Block *block = region->blocks().empty() ? nullptr : region->blocks().front();
    while (block || !pending.empty()) {
      if (Node *label = block ? mirror.find(block) : nullptr; label && !label->isListed) {
        labels.add(label)->isListed = true;
        auto successors =
            block->ops().empty() ? Span<Use<Block>>() : block->ops().back()->successors();
        for (size_t index = successors.size(); index--;)
          pending.push_back(successors[index].used);
      }
      if (block = nullptr; !pending.empty())
        block = pending.back(), pending.pop_back();
    }
    for (Node *label : labels)
      label->isListed = false;
    return labels;
  }

  bool awaits(Node &node) const {
    return std::find(queue.begin() + frames.back().next, queue.end(), &node) != queue.end();
  }

  /// With rollback off, the driver replaces a folded op as soon as the fold returns.
  bool isBeingReplaced(Frame &fold) const {
    return !rewrites.delayed && !fold.inPlace && fold.node->op;
  }

  /// Writes a verdict for each op in the innermost list that comes before `until`.
  void passOver(Node *until) {
    Frame &top = frames.back();
    trace.edits.settle();
    if (top.kind == Frame::Folding && !rewrites.delayed && top.next == top.first)
      rewrites.redirected(top.firstMade);
    if (until && !awaits(*until))
      return;
    while (top.next < queue.size())
      if (Node *node = queue[top.next++]; node == until)
        break;
      else if (node->written)
        passOver(*node);
  }

  void passOver(Node &node) {
    const char *why = node.replaced || !node.op
                          ? "it was replaced or erased, alone or with an op around it"
                      : node.covered ? "an op around it is recursively legal"
                                     : nullptr;
    if (why)
      return steps.single("verdict", node.id, "ignored", trace.tables.text(why));
    steps.single("verdict", node.id, "legal", rules.of(node.op->name).text);
    if (node.coversContents)
      rewrites.markContents(Rewrites::Entry::Covered, node.op);
  }

  void beginVerdict(Node &node) {
    passOver(&node);
    Rules::Rule rule = rules.of(node.op->name);
    steps.begin("verdict", node.id, rule.forbids ? "illegal" : "no-rule", rule.text);
    if (node.stands()) // No attempt is to answer for what an earlier one did to it unnoticed.
      mirror.refresh(node), mirror.finish();
    push(Frame::Verdict, &node);
    frames.back().name = node.op->name;
    frames.back().illegal = rule.forbids;
  }

  /// A fold that did nothing gets a step only where something had to be done, or could be.
  void writeIdleFold() {
    if (std::exchange(frames.back().owesFold, false))
      steps.single("fold", frames.back().node->id, "unchanged");
  }

  void beginFold() {
    if (frames.back().kind == Frame::Verdict) {
      frames.back().inFolder = false;
      steps.begin("fold", frames.back().node->id);
      push(Frame::Folding, frames.back().node);
      frames.back().inFolder = true;
    }
  }

  void beginRollback() {
    if (!std::exchange(frames.back().rollingBack, true))
      steps.single("rollback", frames.back().node->id, "done");
  }

  void endPattern(const char *outcome) {
    Frame &attempt = frames.back();
    bool applied = frames[frames.size() - 2].legalized;
    if (!applied)
      undo(attempt);
    steps.end(outcome, applied ? 0 : trace.tables.text(attempt.reasons.text), attempt.ground,
              attempt.reasons.sites);
    pop();
  }

  void undo(Frame &frame) {
    rewrites.unmarkFrom(frame.firstEntry);
    rewrites.refreshFrom(frame.firstEntry, mirror.made.size());
    rewrites.journal.resize(frame.firstEntry);
  }

  void closeUpTo(Frame::Kind kind, bool driverGoesOn) {
    while (frames.back().kind != kind)
      close(driverGoesOn);
  }

  /// Ends the verdict or the fold that is innermost.
  void close(bool driverGoesOn) {
    Frame &top = frames.back(), &parent = frames[frames.size() - 2];
    if (top.kind == Frame::Verdict) {
      parent.stuck = top.legalized ? nullptr : top.name;
      // An op that is illegal ends a conversion, so this one's callback must have abstained.
      bool isTolerated = top.illegal && !top.legalized && driverGoesOn && frames.size() == 2;
      steps.end(isTolerated && stopsAtIllegalOps ? "no-rule" : nullptr);
      if (frames.size() == 2)
        rewrites.keepOnlyMarksFrom(top.firstEntry), rewrites.hazards.forget();
    } else if (!top.stuck) {
      passOver(nullptr);
      parent.legalized = true;
      steps.end("folded", top.inPlace ? trace.tables.text("it was changed in place") : 0);
    } else if (top.inPlace) {
      steps.end("unchanged", trace.tables.text("it was changed in place"));
    } else {
      beginRollback();
      undo(top);
      rewrites.dropped(top.firstMade);
      std::string name = std::string(top.stuck->text());
      steps.end("rolled-back",
                trace.tables.text("failed to legalize generated constant '" + name + "'"));
    }
    pop();
  }

  Trace &trace;
  Steps &steps;
  Mirror &mirror;
  Rules &rules;
  Rewrites &rewrites;
  const bool stopsAtIllegalOps;
  std::vector<Frame> frames;
  std::vector<Node *> queue, unlisted;
};

} // namespace rewritedbg
