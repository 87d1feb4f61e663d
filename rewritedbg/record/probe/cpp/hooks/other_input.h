// Makes an opt tool of a compiler that has none: when one of its passes is due, that pass is run on
// other IR instead, and the process ends. rerun/reduce/stand_in.py asks for it.
#pragma once

#include "../mlir/passes.h"
#include "../support/mapped_file.h"
#include "hook.h"

#include <unistd.h>

namespace rewritedbg {

namespace mlir {
inline Function<bool(StringRef, Block *, void *config, StringRef name, void *)> parse("parse");
}

class OtherInput {
public:
  /// A pipeline that is running on this thread.
  struct Pipeline {
    void *manager = nullptr;
    bool isInPass = false;
  };
  static inline thread_local Pipeline pipeline = {nullptr, false};

  /// Null in any other run.
  static OtherInput *asked() {
    static const char *path = getenv("REWRITEDBG_OTHER_INPUT");
    static OtherInput *one = path ? new OtherInput(path) : nullptr;
    return one;
  }

  /// Whether a pass is to be left out. It does not return from the one that was waited for.
  template <typename RunPipeline>
  bool skips(Pass *pass, Op *op, const RunPipeline &runPipeline) {
    if (pipeline.isInPass || !pipeline.manager || pass->isAdaptor())
      return false;
    if (chosen)
      return pass != chosen;
    if (pass->spelled() != spelling || op->name->text() != anchor)
      return false;
    while (isTaken.exchange(true)) // Another thread is about to end the process.
      pause();
    chosen = pass;
    if (Op *module = parsed(op->attributes->context())) {
      print(module);
      runPipeline(pipeline.manager, module);
    }
    _exit(0);
  }

private:
  /// The file has a line each for the pass and the op that it runs on, and then the IR.
  explicit OtherInput(const char *path) : file(path), text(file.text) {
    spelling = takeUpTo('\n', text), anchor = takeUpTo('\n', text);
  }

  Op *parsed(void *context) {
    auto *block = reinterpret_cast<Block *>(new uint64_t[32]());
    block->list() = {uintptr_t(&block->list()), &block->list()};
    uint64_t config[64] = {uintptr_t(context), /*verifies*/ true}; // Its maps and lists are empty.
    std::string &terminated = *new std::string(text);
    if (!mlir::parse || !mlir::parse({terminated.data(), terminated.size()}, block, config,
                                     {"<other>", 7}, nullptr))
      return nullptr;
    Op *module = Op::of(block->list().next);
    module->block = nullptr;
    return module;
  }

  /// In its own syntax. After a zero byte, since the program may have printed too.
  static void print(Op *module) {
    PrintingFlags flags;
    std::string all = '\0' + Stream::of([&](Stream *to) { mlir::printOp(module, to, &flags); });
    for (ssize_t at = 0, count = 0; count >= 0 && size_t(at += count) < all.size();)
      count = write(STDOUT_FILENO, all.data() + at, all.size() - at);
  }

  static inline thread_local Pass *chosen = nullptr;
  MappedFile file;
  Text text, spelling, anchor;
  std::atomic<bool> isTaken = false;
};

} // namespace rewritedbg
