// Hooks on MLIR's lists of ops and blocks, which no edit of the IR's structure can avoid.
#pragma once

#include "hook.h"
#include "session.h"

#include "mlir/IR/IRMapping.h"

namespace rewritedbg {

/// Whether to write an edit that concerns any of these ops and blocks.
template <typename... Subjects>
bool followed(Subjects *...subjects) {
  Conversion *run = conversion();
  if (!run || run->deaf)
    return false;
  if ((session->mirror.has(subjects) || ...))
    return run->editing();
  session->edits.settle(); // One of them may have only just arrived.
  return (session->mirror.has(subjects) || ...) && run->editing();
}

/// Calls a function without following its edits.
template <typename Function>
auto unheard(Function function) {
  bool unused;
  llvm::SaveAndRestore deaf(conversion() ? conversion()->deaf : unused = false, true);
  return function();
}

/// Converting a signature begins by moving a block's ops to a new block after it.
inline void noticeSignature(Operation *moved, Block *to) {
  Block *from = moved->getBlock();
  if (!inRequest && from && !moved->getPrevNode() && to->empty() && from->getParent() &&
      from->getNextNode() == to)
    conversion()->rewrites.beginUntoldSignature(from, to);
}

using OpList = llvm::ilist_traits<Operation>;
using BlockList = llvm::ilist_traits<Block>;
#define OP_LIST "_ZN4llvm12ilist_traitsIN4mlir9OperationEE"
#define BLOCK_LIST "_ZN4llvm12ilist_traitsIN4mlir5BlockEE"
#define TRANSFER "21transferNodesFromListERS3_NS_14ilist_iteratorINS_" LIST_OF("S2_") "S9_"

HOOK(void, addOp, OP_LIST "13addNodeToListEPS2_", OpList *list, Operation *op) {
  if (Conversion *run = conversion()) {
    Block *block = list->getContainingBlock();
    if (followed(block, op))
      session->edits.arriving(op, op, block);
    else if (session->mirror.has(block))
      run->inserting(op);
  }
  original(list, op);
}

HOOK(void, transferOps, OP_LIST TRANSFER, OpList *list, OpList &source, Block::iterator first,
     Block::iterator end) {
  if (Block *block = conversion() ? list->getContainingBlock() : nullptr;
      block && followed(&*first, block)) {
    noticeSignature(&*first, block);
    session->edits.arriving(&*first, &*std::prev(end), block);
  }
  original(list, source, first, end);
}

HOOK(void, addBlock, BLOCK_LIST "13addNodeToListEPS2_", BlockList *list, Block *block) {
  if (conversion() && followed(list->getParentRegion()->getParentOp(), block))
    session->edits.arriving(block, block);
  original(list, block);
}

HOOK(void, transferBlocks, BLOCK_LIST TRANSFER, BlockList *list, BlockList &source,
     Region::iterator first, Region::iterator end) {
  if (conversion() && followed(&*first, list->getParentRegion()->getParentOp()))
    session->edits.arriving(&*first, &*std::prev(end));
  original(list, source, first, end);
}

template <typename Subject>
void leaving(Subject *subject) {
  if (followed(subject))
    session->edits.leaving(subject);
}

HOOK(void, removeOp, OP_LIST "18removeNodeFromListEPS2_", OpList *list, Operation *op) {
  leaving(op);
  original(list, op);
}

HOOK(void, removeBlock, BLOCK_LIST "18removeNodeFromListEPS2_", BlockList *list, Block *block) {
  leaving(block);
  original(list, block);
}

// These are in the same source file as the list of ops, so they go round its hooks.

HOOK(void, remove, "_ZN4mlir9Operation6removeEv", Operation *op) {
  leaving(op);
  original(op);
}

template <typename Function>
void moving(Operation *op, Block *destination, Function move) {
  bool isFollowed = followed(op, destination);
  if (isFollowed) {
    session->edits.settle();
    noticeSignature(op, destination);
  }
  unheard(move);
  if (isFollowed)
    session->edits.arriving(op, op, destination);
}

#define PLACE "EPNS_5BlockEN4llvm14ilist_iteratorINS3_" LIST_OF("S0_")

HOOK(void, moveBeforeOp, "_ZN4mlir9Operation10moveBeforeEPS0_", Operation *op, Operation *other) {
  moving(op, other->getBlock(), [&] { original(op, other); });
}

HOOK(void, moveAfterOp, "_ZN4mlir9Operation9moveAfterEPS0_", Operation *op, Operation *other) {
  moving(op, other->getBlock(), [&] { original(op, other); });
}

HOOK(void, moveBefore, "_ZN4mlir9Operation10moveBefore" PLACE, Operation *op, Block *block,
     Block::iterator place) {
  moving(op, block, [&] { original(op, block, place); });
}

HOOK(void, moveAfter, "_ZN4mlir9Operation9moveAfter" PLACE, Operation *op, Block *block,
     Block::iterator place) {
  moving(op, block, [&] { original(op, block, place); });
}

/// Cloned ops get their operands only once all are there.
template <typename Function>
void cloning(Region *source, Region *destination, IRMapping &mapping, Function clone) {
  bool isFollowed = followed(destination->getParentOp()) && !source->empty();
  if (isFollowed)
    session->edits.settle();
  unheard(clone);
  if (isFollowed)
    session->edits.arriving(mapping.lookup(&source->front()), mapping.lookup(&source->back()));
}

HOOK(void, cloneToEnd, "_ZN4mlir6Region9cloneIntoEPS0_RNS_9IRMappingE", Region *source,
     Region *destination, IRMapping &mapping) {
  cloning(source, destination, mapping, [&] { original(source, destination, mapping); });
}

HOOK(void, cloneTo,
     "_ZN4mlir6Region9cloneIntoEPS0_N4llvm14ilist_iteratorINS2_" LIST_OF(
         "NS_5BlockE") "RNS_9IRMappingE",
     Region *source, Region *destination, Region::iterator place, IRMapping &mapping) {
  cloning(source, destination, mapping, [&] { original(source, destination, place, mapping); });
}

/// A rewriter moves the ops one by one, which in a long block is most of all that happens.
HOOK(Block *, splitBlock,
     "_ZN4mlir12RewriterBase10splitBlockEPNS_5BlockEN4llvm14ilist_iteratorINS3_" LIST_OF(
         "NS_9OperationE"),
     RewriterBase *rewriter, Block *block, Block::iterator place) {
  if (!followed(block))
    return original(rewriter, block, place);
  session->edits.settle();
  OpBuilder::Listener *listener = rewriter->getListener();
  if (listener == conversion())
    rewriter->setListener(conversion()->listener);
  Block *tail;
  {
    llvm::SaveAndRestore<Session *> paused(session, nullptr);
    tail = original(rewriter, block, place);
  }
  rewriter->setListener(listener);
  session->edits.arriving(tail, tail);
  return tail;
}

/// Frees an op or a block, whose address may then be used again.
template <typename Subject, typename Function>
void freeing(Subject *subject, Function free) {
  Operation *op = nullptr;
  if constexpr (std::is_same_v<Subject, Operation>)
    op = subject;
  if (session) {
    if (Conversion *run = conversion(); run && !run->deaf) {
      session->edits.settle();
      if (session->mirror.has(subject)) {
        run->freeing(op);
        leaving(subject);
      }
    }
    session->mirror.forget(subject);
  } else if (Session *idle = theSession; idle && idle->hasMirror && idle->lock.try_lock()) {
    op && idle->root && idle->root->op == op ? idle->dropMirror() : idle->mirror.forget(subject);
    idle->lock.unlock();
  }
  unheard([&] { free(subject); });
}

HOOK(void, eraseOp, "_ZN4mlir9Operation5eraseEv", Operation *op) { freeing(op, original); }
HOOK(void, destroyOp, "_ZN4mlir9Operation7destroyEv", Operation *op) { freeing(op, original); }
HOOK(void, deleteOp, OP_LIST "10deleteNodeEPS2_", Operation *op) { freeing(op, original); }
HOOK(void, eraseBlock, "_ZN4mlir5Block5eraseEv", Block *block) { freeing(block, original); }
HOOK(void, destroyBlock, "_ZN4mlir5BlockD1Ev", Block *block) { freeing(block, original); }

} // namespace rewritedbg
