// What decides which step an edit of the IR belongs to: a conversion, or any other rewriting.
#pragma once

#include "hazards.h"
#include "trace.h"

namespace rewritedbg {

struct Follower {
  virtual ~Follower() = default;

  /// While this is set, edits are not followed: their outcome is written in some other way.
  bool deaf = false;

  /// IR that the trace has is about to be edited. Returns whether to write the edit.
  virtual bool editing(bool addsOp = false) = 0;
  /// An op is added, and that is not written.
  virtual void inserting(Op *) {}
  /// An op that the trace has is about to be freed; null for a block.
  virtual void freeing(Op *) = 0;
  /// A pass or a driver begins inside it, and has steps of its own.
  virtual void pause() = 0;

  /// Whether the code of a pattern is running.
  virtual bool inPattern() const = 0;
  virtual void addReason(Text reason) = 0;
  /// The rewriter's listener has heard of an op.
  virtual void inserted(Op *) {}
  virtual void modified(Op *) {}
  virtual void erased(Op *) {}
};

} // namespace rewritedbg
