// Where ops and blocks stand in the trace: each region is one flat ring of labels and ops.
#pragma once

#include "../mlir/ir.h"
#include "spool.h"

namespace rewritedbg {

/// An op, a block's label, or the anchor of a region's ring. It outlives what it stands for,
/// since addresses are used again and so cannot serve as ids. It fills one line of the cache.
struct alignas(64) Node {
  Node *prev = nullptr, *next = nullptr;
  Op *op = nullptr;
  Node *regions = nullptr;
  Id id = 0, firstResult = 0;
  union {
    Id shape = 0;
    /// Until it is written: the op that it is a clone of.
    Id original;
  };
  /// Hashes of the op as it was last seen: its operands and successors by id, and all by address.
  uint32_t references = 0;
  uint64_t fingerprint = 0;
  /// How many rewrites in a row have led to the op.
  uint16_t generation = 0;
  bool written = false, isLabel = false, stray = false;
  /// What the conversion in hand knows of the op.
  bool replaced = false, covered = false, coversContents : 1;
  /// Set for a moment, while nodes are listed once each.
  bool isListed : 1;
  /// Whether the trace has it at a place in a file.
  bool isLocated : 1;
  /// Whether it uses a value that has been freed.
  bool isOrphan : 1;
  /// Whether a replacement has been asked for one of its results or arguments.
  bool givesWay : 1;
  /// Whether it is a cast whose users are wanted.
  bool isFollowed : 1;

  Node() : coversContents(), isListed(), isLocated(), isOrphan(), givesWay(), isFollowed() {}

  Block *block() const;
  bool stands() const { return next; }
  bool destroyed() const { return !op && !block(); }
};

static_assert(sizeof(Node) == 64);

struct Label : Node {
  explicit Label(Block *block) : subject(block) { isLabel = true; }

  struct Argument {
    Value *value;
    Type type;
    Id id;
  };
  Block *subject;
  Span<Argument> arguments;
};

inline Block *Node::block() const {
  return isLabel ? static_cast<const Label *>(this)->subject : nullptr;
}

class Layout {
public:
  explicit Layout(Spool &out) : out(out) { clear(); }

  /// The ring of what is detached, whole modules included.
  Node outside;
  /// Called before each event that changes the IR.
  Callback<void()> beforeChange;

  void clear() { outside.prev = outside.next = &outside; }

  template <size_t N, typename... Fields>
  void change(const char (&tag)[N], const Fields &...fields) {
    finishMove();
    if (beforeChange)
      beforeChange();
    out.event(tag, fields...);
  }

  static void link(Node &node, Node &after) {
    node.prev = &after;
    node.next = after.next;
    after.next = after.next->prev = &node;
  }

  /// Neighbours that are moved one after another make one event, which `finishMove` writes.
  void move(Node &node, Node &after, Id site = 0) {
    node.stray = false;
    if (after.next == &node)
      return;
    if (&after != run.last || &node != run.following || &node == run.after) {
      finishMove();
      run = {&node, nullptr, &after, nullptr, site};
    }
    run.last = &node;
    run.following = node.next;
    unlink(node);
    link(node, after);
  }

  void finishMove() {
    if (run.first) {
      Run done = std::exchange(run, {});
      Id first = done.first->id, last = done.last->id, after = done.after->id;
      done.site ? change("move", first, last, after, done.site)
                : change("move", first, last, after);
    }
  }

  /// The node that came after the one last moved.
  Node *nextToMove() const { return run.following; }

  void erase(Node *node, Id site = 0) {
    if (node && node->stands()) {
      site ? change("erase", node->id, site) : change("erase", node->id);
      unlink(*node);
    }
  }

private:
  static void unlink(Node &node) {
    if (node.stands()) {
      node.prev->next = node.next;
      node.next->prev = node.prev;
      node.prev = node.next = nullptr;
    }
  }

  struct Run {
    Node *first, *last, *after, *following;
    Id site;
  } run = {};
  Spool &out;
};

} // namespace rewritedbg
