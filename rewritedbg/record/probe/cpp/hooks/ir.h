// Hooks on MLIR's lists of ops and blocks, which no edit of the IR's structure can avoid.
#pragma once

#include "hook.h"

namespace rewritedbg {

/// What the edits belong to, unless they are not being followed.
inline Follower *followerIn(Session *session) {
  Follower *follower = session ? session->follower : nullptr;
  return follower && !follower->deaf ? follower : nullptr;
}

/// Does some work if edits are being followed.
template <typename Work>
bool following(const Work &work) {
  Session *session = rewritedbg::session();
  if (Follower *follower = followerIn(session))
    watch(session, [&] { work(*session, *follower); });
  return goOn;
}

/// Whether the trace has any of these ops and blocks.
template <typename... Subjects>
bool knows(Session &session, Subjects *...subjects) {
  if ((session.mirror.has(subjects) || ...))
    return true;
  session.edits.settle(); // One of them may have only just arrived.
  return (session.mirror.has(subjects) || ...);
}

/// Calls a function without following its edits.
template <typename Function>
auto unheard(const Function &function) {
  bool unused = false;
  Follower *run = followerIn(session());
  Setting deaf(run ? run->deaf : unused, true);
  return function();
}

PRECEDE(addOp, Link *list, Op *op) {
  return following([&](Session &session, Follower &run) {
    Block *block = Block::holding(list);
    if (knows(session, block, op) && run.editing(true))
      session.edits.arriving(op, op, block);
    else if (session.mirror.has(block))
      run.inserting(op);
  });
}

inline bool moving(Op *first, Op *last, Block *block) {
  return following([&](Session &session, Follower &run) {
    if (knows(session, first, block) && run.editing())
      session.edits.arriving(first, last, block);
  });
}

PRECEDE(transferOps, Link *list, Link *, Link *first, Link *limit) {
  return moving(Op::of(first), Op::of(limit->prev()), Block::holding(list));
}

inline bool moving(Block *first, Block *last, Region *region) {
  return following([&](Session &session, Follower &run) {
    if (knows(session, first, region->owner) && run.editing())
      session.edits.arriving(first, last);
  });
}

PRECEDE(addBlock, Region *region, Block *block) { return moving(block, block, region); }

PRECEDE(transferBlocks, Region *region, Link *, Link *first, Link *limit) {
  return moving(Block::of(first), Block::of(limit->prev()), region);
}

template <typename Subject>
bool leaving(Subject *subject) {
  return following([&](Session &session, Follower &run) {
    if (knows(session, subject) && run.editing())
      session.edits.leaving(subject);
  });
}

PRECEDE(removeOp, Link *, Op *op) { return leaving(op); }
PRECEDE(removeBlock, Link *, Block *block) { return leaving(block); }

// These are in the same source file as the list of ops, so they may have its functions inlined.

PRECEDE(detachOp, Op *op) { return leaving(op); }
PRECEDE(moveBeforeOp, Op *op, Op *other) { return moving(op, op, other->block); }
PRECEDE(moveAfterOp, Op *op, Op *other) { return moving(op, op, other->block); }
PRECEDE(moveBefore, Op *op, Block *block) { return moving(op, op, block); }
PRECEDE(moveAfter, Op *op, Block *block) { return moving(op, op, block); }

/// Makes blocks before `place` in a region, and tells of them only once they are whole.
template <typename Function>
void addingBlocks(Region *region, Link *place, const Function &add) {
  Link *before = nullptr;
  following([&](Session &session, Follower &run) {
    if (knows(session, region->owner) && run.editing())
      session.edits.settle(), before = place->prev();
  });
  if (!before)
    return add();
  unheard(add);
  if (Run<Block> added = {before->next, place}; !added.empty())
    moving(added.front(), added.back(), region);
}

/// Cloned ops get their operands only once all are there.
REPLACE(void, cloneToEnd, Region *source, Region *destination, void *mapping) {
  addingBlocks(destination, &destination->list, [&] { original(source, destination, mapping); });
}

REPLACE(void, cloneTo, Region *source, Region *destination, Link *place, void *mapping) {
  addingBlocks(destination, place, [&] { original(source, destination, place, mapping); });
}

REPLACE(Op *, clone, Op *op, void *mapping, uintptr_t options) {
  Op *made = original(op, mapping, options);
  Session *session = rewritedbg::session();
  watch(session, [&] { session->mirror.cloned(op, made); });
  return made;
}

/// A rewriter moves the ops one by one, which in a long block is most of all that happens.
REPLACE(Block *, splitBlock, void *rewriter, Block *block, Link *place) {
  if (!followerIn(session()) || !block->region())
    return original(rewriter, block, place);
  Block *tail;
  addingBlocks(block->region(), block->link.next, [&] { tail = original(rewriter, block, place); });
  return tail;
}

/// An op or a block is about to be freed. That may pass through several hooks.
template <typename Subject>
bool freeing(Subject *subject) {
  if (rescue)
    return goOn;
  Session *session = rewritedbg::session();
  Follower *run = followerIn(session);
  bool wasKnown = false;
  if (session && (run || session->mirror.find(subject)))
    watch(session, [&] {
      if (run && knows(*session, subject)) {
        if constexpr (std::is_same_v<Subject, Op>)
          run->freeing(subject);
        else
          run->freeing(nullptr);
        if (Node *node = session->mirror.find(subject); node && node->stands() && run->editing())
          session->edits.leaving(subject);
      } else if (run) {
        session->edits.settle();
      }
      wasKnown = session->mirror.find(subject);
      session->mirror.freeing(subject);
    });
  if (!wasKnown && (!session || Sessions::all().haveOthers()))
    Sessions::all().freeing(subject);
  return goOn;
}

PRECEDE(eraseOp, Op *op) { return freeing(op); }
PRECEDE(deleteOp, Op *op) { return freeing(op); }
PRECEDE(destroyOp, Op *op) { return freeing(op); }
PRECEDE(destructOp, Op *op) { return freeing(op); }
PRECEDE(eraseBlock, Block *block) { return freeing(block); }
PRECEDE(destructBlock, Block *block) { return freeing(block); }

} // namespace rewritedbg
