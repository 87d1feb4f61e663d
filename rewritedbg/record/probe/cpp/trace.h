// The writers that make up a trace, and the two ways of catching up with the real IR.
#pragma once

#include "edits.h"
#include "names.h"
#include "steps.h"

#include "llvm/Support/SaveAndRestore.h"

namespace rewritedbg {

struct Trace {
  Spool out;
  Tables tables{out};
  Steps steps{out};
  Mirror mirror{out, tables};
  Edits edits{mirror};
  /// The module in view.
  Node *root = nullptr;

  static Operation *moduleOf(Operation *op) {
    while (op->getParentOp())
      op = op->getParentOp();
    return op;
  }

  /// Writes what differs in an op as the latest step's own doing.
  void sync(Operation *op) {
    mirror.sync(op);
    Node *module = mirror.place(moduleOf(op));
    if (module && module->id != out.shared->root)
      mirror.layout.change("root", Id(out.shared->root = module->id));
    root = module ? module : root;
    // Nothing else holds a module that a pass made for its own use.
    for (Node *node = mirror.layout.outside.next; node != &mirror.layout.outside;)
      if (Node *each = std::exchange(node, node->next); each->destroyed())
        mirror.layout.erase(each);
  }

  /// Writes what differs in an op as a step of its own, if anything does. Differences that
  /// the driver should have told of are counted as `unreported`.
  void syncAsChange(Operation *op, StringRef remark, bool unreported = false) {
    Operation *known = op, *module = moduleOf(op);
    // A new module is out of sight until the step brings it into view.
    if (!mirror.has(module) && mirror.place(module))
      Names::write(out, mirror, module);
    while (known != module && !mirror.has(known))
      known = known->getParentOp();
    bool begun = !steps.count(); // The input comes before every step.
    llvm::SaveAndRestore<std::function<void()>> announcing(mirror.layout.beforeChange, [&] {
      if (!std::exchange(begun, true))
        steps.single("change", mirror.find(known)->id, "done", tables.text(remark));
      if (unreported)
        out.event("unreported", Id(1));
    });
    sync(op);
  }
};

} // namespace rewritedbg
