// The ops whose syntax rewritedbg knows, so that the tool need not print them.
#pragma once

#include "../mlir/attributes.h"
#include "../support/hashes.h"

namespace rewritedbg {

class DeclaredOps {
public:
  /// Each line has an op's name, and then the names of its properties.
  void read(Text lines) {
    while (!lines.empty()) {
      Text line = takeUpTo('\n', lines), name = takeUpTo(' ', line);
      for (known[keyOf(name, "")] = true; !line.empty();)
        known[keyOf(name, takeUpTo(' ', line))] = true;
    }
  }

  /// Another version of MLIR may give the op other properties.
  bool has(Text name, const Attribute *properties) {
    auto isNew = [&](Attribute::Named each) {
      return !known.find(keyOf(name, each.name->string()));
    };
    return known.find(keyOf(name, "")) &&
           (!properties || (properties->isDictionary() && !anyOf(properties->entries(), isNew)));
  }

private:
  static uint64_t keyOf(Text name, Text property) {
    Hash hash;
    hash.add(digest(name)), hash.add(digest(property));
    return hash.value;
  }

  Map<uint64_t, bool> known;
};

} // namespace rewritedbg
