// Writes what was changed in place, outside a conversion. The IR's lists tell of all else.
#pragma once

#include "../trace/trace.h"

namespace rewritedbg {

class Changes {
public:
  explicit Changes(Trace &trace)
      : trace(trace), mirror(trace.mirror), firstMade(mirror.made.size()) {}

  void touch(Op *op, Id site = 0) {
    if (Node *node = mirror.find(op))
      touched.push_back({node, site});
  }

  /// Called before the uses are redirected.
  void replace(Node &node, Values values) {
    trace.edits.settle();
    Groups<Id> groups;
    for (unsigned index = 0; index < node.op->resultCount; ++index, groups.endGroup())
      if (index < values.size() && values[index])
        groups.items.add(mirror.id(values[index]));
    Id site = trace.sites.here();
    trace.out.event("replace", node.id, Packed{groups}, site);
    node.op->forEachUser([&](Op *user) { touch(user, site); });
  }

  /// Ops that were made are of a `generation`, which counts the rewrites that led to them.
  void write(uint16_t generation = 0) {
    trace.edits.settle();
    Id firstId = firstMade < mirror.made.size() ? mirror.made[firstMade]->id : 0;
    for (; firstMade < mirror.made.size(); ++firstMade) {
      Node &node = *mirror.made[firstMade];
      refresh(node);
      node.generation = generation;
      if (node.op) // Uses may have been pointed at it without the rewriter.
        node.op->forEachUser([&](Op *user) {
          if (Node *known = mirror.find(user); known && known->id < firstId)
            touched.push_back({known, 0});
        });
    }
    for (auto [node, site] : touched) {
      refresh(*node, site);
      if (node->op && node->regions)
        node->op->forEachBlock([&](Block *block) { refresh(mirror.node(block)); });
    }
    touched.clear();
    mirror.finish();
  }

  /// What was made up to now is accounted for.
  void skip() { firstMade = mirror.made.size(); }

private:
  void refresh(Node &node, Id site = 0) {
    if (node.stands())
      mirror.refresh(node, site);
  }

  Trace &trace;
  Mirror &mirror;
  size_t firstMade;
  /// Each with the site that told of it.
  std::vector<std::pair<Node *, Id>> touched;
};

} // namespace rewritedbg
