// Writes what patterns ask of the conversion rewriter, and keeps a journal of the ops concerned.
#pragma once

#include "../trace/hazards.h"
#include "casts.h"

namespace rewritedbg {

class Rewrites {
public:
  Rewrites(Trace &trace, bool delayed)
      : casts(trace), hazards(trace.out, trace.mirror), delayed(delayed), trace(trace),
        mirror(trace.mirror), out(trace.out) {}

  Casts casts;
  Hazards hazards;
  /// Whether replacements wait for the commit.
  const bool delayed;

  struct Entry {
    enum Kind { Inserted, Modified, Touched, Replaced, Covered } kind;
    Node *node;
    Id site = 0;
  };
  std::vector<Entry> journal;

  void note(Entry::Kind kind, Op *op, Id site = 0) {
    journal.push_back({kind, &mirror.node(op), site});
  }

  /// Marks an op and all that it holds as replaced, or as covered by recursive legality.
  void mark(Entry::Kind kind, Op *op) {
    Node &node = mirror.node(op);
    if (!std::exchange(kind == Entry::Replaced ? node.replaced : node.covered, true))
      journal.push_back({kind, &node});
    markContents(kind, op);
  }

  void markContents(Entry::Kind kind, Op *op) {
    op->forEachChild([&](Op *inner) { mark(kind, inner); });
  }

  /// Called before the driver hears of it, since the op may not be there afterwards. A faulty
  /// pattern may give too few groups, or too many.
  void replace(Op *op, const Groups<Value *> &groups) {
    trace.edits.settle();
    Node *node = mirror.find(op);
    if (!node || !node->written || node->replaced)
      return;
    Groups<Id> values;
    for (unsigned index = 0; index < op->resultCount; ++index, values.endGroup())
      if (index < groups.size() && !(groups[index].size() == 1 && !groups[index][0]))
        values.items.addAll(mirror.ids(groups[index]));
    out.event("replace", node->id, Packed{values}, trace.sites.here());
    mark(Entry::Replaced, op);
    for (unsigned index = 0; index < op->resultCount; ++index)
      awaitRedirection(*node, op->result(index), node->firstResult + index);
    waiting = true;
  }

  void replace(Op *op, Values values) { replace(op, Groups<Value *>::oneEach(values)); }

  void replace(Value *old, Values values) {
    trace.edits.settle();
    Id from = mirror.id(old);
    out.event("map", Ids{from}, mirror.ids(values));
    awaitRedirection(old->op() ? mirror.node(old->op()) : mirror.node(old->block()), old, from);
    waiting = true;
  }

  /// Whether the commit has anything to do.
  bool waiting = false;

  /// The driver has redirected the uses of what was replaced. The casts that it made for that
  /// are among the nodes from `firstMade` on.
  void redirected(size_t firstMade) {
    trace.edits.settle();
    Map<Op *, Id> originals;
    auto counts = [](Node *user) { return user->op && !user->replaced; };
    for (auto [user, index, old] : uses)
      if (firstMade < mirror.made.size() && counts(user) && !user->isOrphan &&
          index < user->op->operands().size())
        if (Value *now = user->op->operands()[index].used;
            now && isCast(now->op()) && !originals.find(now->op()))
          originals[now->op()] = old;
    claimCasts("source", firstMade, [&](Op *cast) { return originals.lookup(cast); });
    for (Waiting &use : uses)
      refresh(*use.user);
    uses.clear();
    for (Node *user : std::exchange(mirror.lateUsers, {}))
      refresh(*user);
    mirror.finish();
  }

  /// A value that is dropped may get its cast at once, even with rollback on.
  void dropped(size_t firstMade) {
    trace.edits.settle();
    claimCasts("source", firstMade, [](Op *) { return Id(0); });
  }

  /// The driver remapped `values`, and may have made casts for them.
  void remapped(Values values, const Groups<Value *> &groups, size_t firstMade) {
    trace.edits.settle();
    claimCasts("target", firstMade, [&](Op *cast) {
      for (size_t index = 0; index < std::min(values.size(), groups.size()); ++index)
        if (!groups[index].empty() && groups[index][0] == cast->result(0))
          return mirror.id(values[index]);
      return Id(0);
    });
  }

  /// A block as it was before its signature was converted.
  struct OldBlock {
    Label *label = nullptr;
    Ids arguments;
    std::vector<std::optional<SignatureConversion::Input>> inputs;
  };

  OldBlock beforeSignature(Block *block, const SignatureConversion &signature) {
    mirror.refresh(mirror.node(block));
    OldBlock old = {&mirror.node(block), {}, {}};
    Values arguments = block->arguments();
    Span<Type> types = signature.types();
    if (std::equal(arguments.begin(), arguments.end(), types.begin(), types.end(),
                   [](Value *argument, Type type) { return argument->type() == type; }) &&
        !driver.isOneToOne)
      return old;
    for (Label::Argument &argument : old.label->arguments) {
      old.inputs.push_back(signature.input(old.arguments.size()));
      awaitRedirection(*old.label, argument.value, old.arguments.add(argument.id));
    }
    for (Use<Block> &branch : block->uses)
      note(Entry::Touched, branch.owner), hazards.tell(branch.owner);
    return old;
  }

  void afterSignature(OldBlock &old, Block *block, size_t firstMade) {
    trace.edits.settle();
    if (block == old.label->block() || !old.label->written || !mirror.has(block))
      return;
    waiting = true;
    // The casts for dropped arguments went to the block's start, so the last made is first.
    std::vector<Op *> standIns;
    for (Op *op : block->ops()) {
      if (!isCast(op) || !isMadeSince(op, firstMade))
        break;
      if (op->operands().empty())
        standIns.push_back(op);
    }
    Groups<Id> arguments;
    for (size_t index = 0; index < old.arguments.size(); ++index, arguments.endGroup()) {
      auto &input = old.inputs[index];
      Ids values;
      if (input)
        values = mirror.ids(input->values.empty()
                                ? block->arguments().from(input->first).first(input->count)
                                : input->values);
      arguments.items.addAll(values);
      if (!input && !standIns.empty()) {
        values = mirror.ids(standIns.back()->results());
        claim(mirror.node(standIns.back()), "source", old.arguments[index]);
        standIns.pop_back();
      }
      out.event("map", Ids{old.arguments[index]}, values);
    }
    out.event("signature", old.label->id, mirror.find(block)->id, arguments);
  }

  /// Writes what changed in place among the journal's entries and the nodes made, from there on.
  void refreshFrom(size_t firstEntry, size_t firstMade) {
    trace.edits.settle();
    for (size_t index = firstMade; index < mirror.made.size(); ++index)
      refresh(*mirror.made[index]);
    for (auto [kind, node, site] : tail(journal, firstEntry))
      if (site)
        refresh(*node, site);
    for (auto [kind, node, site] : tail(journal, firstEntry)) {
      if (kind == Entry::Inserted && node->op && node->op->block)
        mirror.place(node->op);
      if (kind == Entry::Modified || kind == Entry::Touched)
        refresh(*node);
      if (kind == Entry::Modified && node->op)
        node->op->forEachBlock([&](Block *block) { refresh(mirror.node(block)); });
    }
    mirror.finish();
  }

  /// A pattern or a folder may point uses at its new values without the rewriter.
  void refreshUsersFrom(size_t firstMade) {
    for (size_t index = firstMade; index < mirror.made.size(); ++index)
      if (Op *op = mirror.made[index]->op)
        op->forEachUser([&](Op *user) {
          if (Node *node = mirror.find(user); node && node->id < mirror.made[firstMade]->id)
            refresh(*node);
        });
    mirror.finish();
  }

  void unmarkFrom(size_t firstEntry) {
    for (auto [kind, node, site] : tail(journal, firstEntry))
      if (kind == Entry::Replaced || kind == Entry::Covered)
        (kind == Entry::Replaced ? node->replaced : node->covered) = false;
  }

  /// An op's turn is over, so of these entries only the marks will be needed again.
  void keepOnlyMarksFrom(size_t firstEntry) {
    auto isNoMark = [](Entry entry) { return entry.kind < Entry::Replaced; };
    journal.erase(std::remove_if(journal.begin() + firstEntry, journal.end(), isNoMark),
                  journal.end());
  }

private:
  void refresh(Node &node, Id site = 0) {
    if (node.stands() && !node.replaced)
      mirror.refresh(node, site);
  }

  void awaitRedirection(Node &owner, Value *old, Id id) {
    owner.givesWay = delayed;
    for (Use<Value> &use : old->uses)
      uses.push_back({&mirror.node(use.owner), unsigned(&use - use.owner->operands().data), id});
  }

  bool isMadeSince(Op *op, size_t firstMade) {
    Node *node = mirror.find(op);
    return node && firstMade < mirror.made.size() && node->id >= mirror.made[firstMade]->id;
  }

  template <typename Original>
  void claimCasts(const char *kind, size_t firstMade, Original original) {
    for (size_t index = firstMade; index < mirror.made.size(); ++index)
      if (Node *node = mirror.made[index]; isCast(node->op) && !casts.follows(node))
        claim(*node, kind, original(node->op));
  }

  void claim(Node &node, const char *kind, Id original) {
    casts.follow(node, kind);
    out.event("cast", node.id, kind, original);
    if (delayed && !node.op->operands().empty())
      out.event("map", mirror.ids(node.op->operandValues()), mirror.ids(node.op->results()));
  }

  /// A use of a value that has been replaced.
  struct Waiting {
    Node *user;
    unsigned index;
    Id old;
  };
  std::deque<Waiting> uses;
  Trace &trace;
  Mirror &mirror;
  Spool &out;
};

} // namespace rewritedbg
