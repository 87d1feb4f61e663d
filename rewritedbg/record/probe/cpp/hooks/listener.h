// Hears of products and reasons, through a copy of the table of a rewriter's listener. In a release
// build the function for reasons is empty, and may share its address with any other.
#pragma once

#include "ir.h"

namespace rewritedbg {

class Listener {
public:
  /// For the rest of its life. False if the builder has no listener that can be asked.
  static bool listenTo(void *builder) {
    ListenerTable *given = ListenerTable::of(builder);
    if (given && given->matchFailed != matchFailed)
      copyOf(given).giveTo(builder);
    return given;
  }

  /// One that does nothing else.
  static PlainListener *plain() {
    static Copy table(ListenerTable::idle());
    static PlainListener listener = {table.destructors};
    return &listener;
  }

private:
  struct Copy : ListenerTable {
    explicit Copy(const ListenerTable &table) : ListenerTable(table), theirs(table) {
      opInserted = Listener::opInserted;
      opModified = Listener::opModified;
      opErased = Listener::opErased;
      matchFailed = Listener::matchFailed;
    }

    ListenerTable theirs;
  };

  static Copy &copyOf(ListenerTable *table) {
    static std::mutex lock;
    static auto &copies = *new Map<ListenerTable *, Copy *>;
    Copy *made = nullptr;
    if (std::lock_guard<std::mutex> held(lock); (made = copies.lookup(table)))
      return *made;
    made = new Copy(*table);
    std::lock_guard<std::mutex> held(lock);
    return *(copies[table] ? copies[table] : copies[table] = made);
  }

  static ListenerTable &theirs(void *listener) {
    return static_cast<Copy *>(ListenerTable::ofListener(listener))->theirs;
  }

  static void opInserted(void *listener, Op *op, ListenerTable::InsertPoint previous) {
    if (!previous.block)
      following([&](Session &, Follower &follower) { follower.inserted(op); });
    theirs(listener).opInserted(listener, op, previous);
  }

  static void opModified(void *listener, Op *op) {
    if (Session *recording = session(); recording && (recording->isListening || heardIn(recording)))
      following([&](Session &, Follower &follower) { follower.modified(op); });
    theirs(listener).opModified(listener, op);
  }

  static void opErased(void *listener, Op *op) {
    following([&](Session &, Follower &follower) { follower.erased(op); });
    theirs(listener).opErased(listener, op);
  }

  static void matchFailed(void *listener, Location location, Callback<void(Diagnostic *)> explain) {
    following([&](Session &session, Follower &follower) {
      // The tool itself would not have called this, so it may never have been tried.
      auto hear = [&] {
        Reason reason(location);
        explain(&reason.diagnostic);
        follower.addReason(session.messageOf(reason.diagnostic));
      };
      if (follower.inPattern() && !survives(hear))
        follower.addReason("(it crashed while it put its reason in words)");
    });
    theirs(listener).matchFailed(listener, location, explain);
  }
};

/// Lasts while patterns are tried with a plain rewriter, which may have no listener of its own.
class Listening {
public:
  Listening(Session *session, void *builder)
      : builder(builder), listening(session->isListening, true) {
    ListenerTable *table = ListenerTable::of(builder);
    if ((isLent = !ListenerTable::listenerOf(builder)))
      ListenerTable::listenerOf(builder) = Listener::plain();
    else if (table &&
             table->matchFailed != ListenerTable::ofListener(Listener::plain())->matchFailed)
      watch(session, [&] { Listener::listenTo(builder); });
  }

  ~Listening() {
    if (isLent)
      ListenerTable::listenerOf(builder) = nullptr;
  }

private:
  void *builder;
  Setting<bool> listening;
  bool isLent;
};

} // namespace rewritedbg
