// The recording of one process: when it is on, on which thread, and what it is limited to.
#pragma once

#include "conversion.h"

#include "llvm/Support/Regex.h"
#include <mutex>

namespace rewritedbg {

struct Session : Trace {
  std::string onlyPass;
  std::optional<llvm::Regex> disabledPatterns;
  /// Whether what runs now is wanted in the trace.
  bool shown = true;
  /// The innermost conversion, if it is shown.
  Conversion *conversion = nullptr;
  /// The innermost pass manager, and the op that the innermost pass runs on.
  const void *manager = nullptr;
  Operation *anchor = nullptr;
  /// The op that an error is being made for.
  Operation *erring = nullptr;

  /// Held by the thread that records, and by any that frees IR in between.
  std::mutex lock;
  std::atomic<bool> hasMirror = false;
  /// The contexts whose end will be noticed.
  DenseSet<MLIRContext *> contexts;
  std::atomic<bool> contextDied = false;

  void dropMirror() {
    mirror.clear();
    root = nullptr;
    hasMirror = false;
  }

  void report(Diagnostic &diagnostic, Operation *op) {
    static const char *const severities[] = {"note", "warning", "error", "remark"};
    out.shared->errors += diagnostic.getSeverity() == DiagnosticSeverity::Error;
    std::string where;
    if (auto at = Tables::inFile(diagnostic.getLocation()))
      where = (at.getFilename().getValue() + ":" + Twine(at.getStartLine()) + ":" +
               Twine(at.getStartColumn()))
                  .str();
    out.event("diagnostic", severities[int(diagnostic.getSeverity())],
              Json{quoted(diagnostic.str())}, mirror.has(op) ? mirror.find(op)->id : 0,
              Json{quoted(where)});
    for (Diagnostic &note : diagnostic.getNotes())
      report(note, subjectOf(note, op));
  }

private:
  static Operation *subjectOf(Diagnostic &note, Operation *op) {
    if (op && StringRef(note.str()).starts_with("see existing live user") && !op->use_empty())
      return *op->user_begin();
    return op && op->getLoc() == note.getLocation() ? op : nullptr;
  }
};

/// Null unless rewritedbg started this run. It is never freed, as hooks run until the very end.
inline std::atomic<Session *> theSession = nullptr;
/// Set only on the thread that records, while a pass manager or a conversion runs.
inline thread_local Session *session __attribute__((tls_model("initial-exec"))) = nullptr;

inline Conversion *conversion() { return session ? session->conversion : nullptr; }

/// The conversion in hand, if one of its patterns is running and is shown.
inline Conversion *inPattern() {
  Conversion *run = conversion();
  return run && !run->deaf && run->legalizer.inBody() ? run : nullptr;
}

/// Set during a call of the rewriter that is written as one request.
inline thread_local bool inRequest __attribute__((tls_model("initial-exec"))) = false;

inline Session *openSession() {
  const char *folder = getenv("REWRITEDBG_RUN_" PROBE_VERSION);
  auto opened = std::make_unique<Session>();
  if (!folder || !opened->out.open(folder))
    return nullptr;
  auto option = [](const char *name) { return getenv(name) ? getenv(name) : ""; };
  opened->onlyPass = option("REWRITEDBG_ONLY_PASS");
  opened->shown = opened->onlyPass.empty();
  opened->mirror.onlyFunction = option("REWRITEDBG_ONLY_FUNCTION");
  if (*option("REWRITEDBG_DISABLE"))
    opened->disabledPatterns.emplace(option("REWRITEDBG_DISABLE"));
  // A program that a pass starts would wait for its turn for ever.
  unsetenv("REWRITEDBG_RUN_" PROBE_VERSION);
  return theSession = opened.release();
}

/// Lasts as long as a pass manager or a conversion runs.
class Scope {
public:
  explicit Scope(MLIRContext *context) : context(context) {
    static Session *const opened = openSession();
    if (!session && opened && !(isOutermost = takeOver(*opened)))
      opened->out.sighted("thread", "");
    if (!session)
      return;
    forgetDeadContexts();
    if (session->contexts.insert(context).second) {
      // The context destroys its handlers as it dies, and nothing else tells of that.
      std::shared_ptr<void> witness(nullptr, [](void *) { theSession.load()->contextDied = true; });
      context->getDiagEngine().registerHandler([witness](Diagnostic &) { return failure(); });
    }
    if (context->isMultithreadingEnabled())
      context->disableMultithreading();
    if (isOutermost)
      handler = context->getDiagEngine().registerHandler([](Diagnostic &diagnostic) {
        if (Session *recording = session) {
          Operation *op = std::exchange(recording->erring, nullptr);
          recording->report(
              diagnostic,
              recording->mirror.has(op) && op->getLoc() == diagnostic.getLocation() ? op : nullptr);
        }
        return failure(); // The tool's own handlers get it too.
      });
  }

  ~Scope() {
    if (!isOutermost)
      return;
    context->getDiagEngine().eraseHandler(handler);
    if (session->root && session->root->op)
      session->tables.resources(session->root->op);
    session->mirror.made.clear();
    session->out.endTurn();
    std::exchange(session, nullptr)->lock.unlock();
  }

private:
  static bool takeOver(Session &opened) {
    if (!opened.lock.try_lock())
      return false;
    opened.out.takeTurn();
    if (!opened.out.process) {
      auto read = [](const char *path) {
        return (*llvm::MemoryBuffer::getFileAsStream(path))->getBuffer().str();
      };
      std::string facts;
      char target[4096];
      for (std::string link : {"exe", "cwd", "fd/0", "fd/1"}) {
        ssize_t size = readlink(("/proc/self/" + link).c_str(), target, sizeof target);
        facts.append(target, std::max<ssize_t>(size, 0)) += '\0';
      }
      opened.out.process = ++opened.out.shared->processes;
      opened.out.sighted("process", facts + read("/proc/self/cmdline"), read("/proc/self/environ"),
                         opened.out.process);
    }
    opened.out.event("process", opened.out.process, Json{quoted(program_invocation_short_name)});
    opened.hasMirror = true;
    session = &opened;
    return true;
  }

  static void forgetDeadContexts() {
    if (session->contextDied.exchange(false)) {
      session->contexts.clear();
      session->tables.forgetAddresses();
    }
  }

  MLIRContext *context;
  DiagnosticEngine::HandlerID handler = 0;
  bool isOutermost = false;
};

} // namespace rewritedbg
