// Writes a step for each pass, with the IR that it leaves.
#pragma once

#include "hook.h"
#include "session.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"

namespace rewritedbg {

/// As in a textual pipeline, with only the options that were set.
inline std::string spelled(Pass &pass) {
  std::string options;
  llvm::raw_string_ostream stream(options);
  for (auto *option : pass.passOptions.options)
    if (option->hasValue())
      option->print(options.empty() ? stream : stream << " ");
  StringRef name = pass.getArgument().empty() ? pass.getName() : pass.getArgument();
  return name.str() + (options.empty() ? "" : "{" + options + "}");
}

class PassWatcher : public PassInstrumentation {
public:
  /// A pass manager may run many times, and needs one watcher.
  static void watch(PassManager &manager) {
    std::lock_guard guard(registry().lock);
    if (registry().managers.insert(&manager).second)
      manager.addInstrumentation(std::make_unique<PassWatcher>(manager));
  }

  explicit PassWatcher(PassManager &manager) : manager(manager) {}

  ~PassWatcher() override {
    std::lock_guard guard(registry().lock);
    registry().managers.erase(&manager);
  }

  void runBeforePass(Pass *pass, Operation *op) override {
    // To survive a crash, a manager may run its passes on a thread that it waits for.
    if (Session *opened = theSession; !session && opened && opened->manager == &manager)
      session = opened;
    if (!isWatched(pass))
      return;
    Running &running = stack.emplace_back(Running{session->shown, session->anchor});
    session->anchor = op;
    std::string name = spelled(*pass), bare = name.substr(0, name.find('{'));
    if (!session->shown && sighted.insert(bare).second)
      session->out.sighted("pass", bare);
    session->shown |= bare == session->onlyPass;
    if (!session->shown || (conversion() && conversion()->deaf))
      return;
    session->edits.settle();
    if (!running.wasShown || running.anchor || !session->mirror.has(op))
      session->syncAsChange(op, running.wasShown ? "changed before the pass"
                                                 : "changed by passes that were not recorded");
    if (Node *node = session->mirror.place(op)) {
      session->steps.begin("pass", node->id, "unknown", session->tables.text(name));
      running.step = session->steps.count();
    }
  }

  void runAfterPass(Pass *pass, Operation *op) override { end(pass, op, "succeeded"); }
  void runAfterPassFailed(Pass *pass, Operation *op) override { end(pass, op, "failed"); }

private:
  /// The pass that runs a nested pipeline is no pass to a user.
  static bool isWatched(Pass *pass) {
    return session && !pass->getName().ends_with("detail::OpToOpPassAdaptor");
  }

  void end(Pass *pass, Operation *op, const char *outcome) {
    if (!isWatched(pass))
      return;
    Running running = stack.pop_back_val();
    if (running.step) {
      session->edits.settle();
      running.step == session->steps.count() ? session->sync(op)
                                             : session->syncAsChange(op, "changed by the pass");
      session->steps.end(outcome);
    }
    session->shown = running.wasShown;
    session->anchor = running.anchor;
    if (!conversion())
      session->mirror.made.clear();
  }

  struct Registry {
    std::mutex lock;
    DenseSet<PassManager *> managers;
  };
  static Registry &registry() {
    static auto *const registry = new Registry;
    return *registry;
  }

  struct Running {
    bool wasShown;
    Operation *anchor;
    uint64_t step = 0;
  };
  PassManager &manager;
  SmallVector<Running> stack;
  llvm::StringSet<> sighted;
};

HOOK(LogicalResult, runPasses, "_ZN4mlir11PassManager3runEPNS_9OperationE", PassManager *manager,
     Operation *op) {
  Scope scope(op->getContext());
  if (!session)
    return original(manager, op);
  PassWatcher::watch(*manager);
  if (session->shown && !session->anchor && !conversion())
    session->syncAsChange(op,
                          session->mirror.has(op) ? "changed between pipelines" : "the next input");
  llvm::SaveAndRestore<const void *> running(session->manager, manager);
  // A crash that it survives leaves the passes and the conversions in hand unfinished.
  auto state = std::tie(session->shown, session->anchor, session->conversion, session->steps.depth);
  std::tuple<bool, Operation *, Conversion *, Id> before = state;
  LogicalResult result = original(manager, op);
  if (state != before)
    session->out.event("crash", "a pass crashed, and the pass manager caught it");
  state = before;
  return result;
}

} // namespace rewritedbg
