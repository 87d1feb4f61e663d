// The writers that make up a trace, and the two ways of catching up with the real IR.
#pragma once

#include "edits.h"
#include "holdings.h"
#include "names.h"
#include "steps.h"

namespace rewritedbg {

struct Trace {
  Spool out;
  Sites sites{out};
  Tables tables{out, sites};
  Steps steps{out};
  Mirror mirror{out, tables};
  Edits edits{mirror, sites};

  /// Writes where the tool's code is, and what it has at hand.
  void crashed(Death death) {
    sites.crashed(death);
    Holdings::write(out, mirror, sites, death);
  }

  /// Writes what differs in an op as the latest step's own doing.
  void sync(Op *op) {
    mirror.sync(op);
    Node *module = mirror.place(mirror.moduleOf(op));
    if (module && module->id != out.counts.root)
      mirror.layout.change("root", out.counts.root = module->id);
    // Nothing else holds a module that a pass made for its own use.
    for (Node *node = mirror.layout.outside.next; node != &mirror.layout.outside;)
      if (Node *each = std::exchange(node, node->next); each->destroyed())
        mirror.layout.erase(each);
  }

  /// Writes what differs in an op as a step of its own, if anything does. Differences that
  /// the driver should have told of are counted as `unreported`.
  void syncAsChange(Op *op, Text remark, bool unreported = false) {
    Op *known = op, *module = mirror.moduleOf(op);
    // A new module is out of sight until the step brings it into view.
    if (!mirror.has(module) && mirror.place(module))
      Names::write(out, mirror, module);
    while (known != module && !mirror.has(known))
      known = known->parent();
    bool begun = !steps.count(); // The input comes before every step.
    auto announce = [&] {
      if (!std::exchange(begun, true))
        steps.single("change", mirror.find(known)->id, "done", tables.text(remark));
      if (unreported)
        out.event("unreported", Id(1));
    };
    Setting announcing(mirror.layout.beforeChange, Callback<void()>::to(announce));
    sync(op);
  }
};

} // namespace rewritedbg
