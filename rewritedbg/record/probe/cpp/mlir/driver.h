// How MLIR lays out what a conversion is given, and how its driver differs between versions.
#pragma once

#include "diagnostics.h"

namespace rewritedbg {

/// Versions are told by their functions, since a build of any day between two may turn up.
inline struct Driver {
  /// MLIR 19 maps a value to one other, analyzes in place, and materializes before it commits.
  bool isOneToOne;
  /// Until MLIR 20, one value at most takes the place of a block's argument.
  bool hasShortSignatures;
  bool mayGoWithoutRollback;
  /// Whether its steps can be followed at all.
  bool isHeard;
  bool tellsReplacements;

  void detect() {
    isOneToOne = Symbol::has("replaceOpIn19");
    hasShortSignatures = Symbol::has("foldUntil20");
    mayGoWithoutRollback = Symbol::has("convertSignature") || mlir::remapsFrom22;
    tellsReplacements = isOneToOne || Symbol::has("replaceOpIn20") || Symbol::has("replaceOp");
    isHeard = Symbol::has("orderPatterns") && Symbol::has("tryPatterns") &&
              (Symbol::has("fold") || Symbol::has("foldUntil20"));
  }
} driver;

/// A driver's settings are passed on the stack, and this is more than any version has.
struct Config {
  uint8_t bytes[96];
};

struct ConversionConfig : Config {
  bool buildsMaterializations() const { return driver.isOneToOne || bytes[40]; }
  bool allowsRollback() const { return !driver.mayGoWithoutRollback || bytes[41]; }
};

struct Pattern {
  static constexpr uint16_t neverMatches = 65535;

  const void *rootValue;
  uint32_t rootKind;
  uint16_t benefit;

  /// Null if it takes ops of more than one name.
  const OpName *root() const {
    return rootKind == 1 ? static_cast<const OpName *>(rootValue) : nullptr;
  }
  bool takesAnyOp() const { return !rootKind; }
  Text name() const { return at<StringRef>(this, 56); }

  /// The RewritePattern that it is a base of.
  const void *object() const { return &at<void *>(this, -8); }
  /// A plain function that was added as a pattern is the first member of a local class.
  uintptr_t function() const {
    return name().empty() || name().find("FnPattern") != Text::npos ? at<uintptr_t>(this, 88) : 0;
  }
};

/// What an applicator calls around each attempt. Any may be missing.
struct Attempts {
  using Test = Callback<bool(const Pattern *)>;
  using News = Callback<void(const Pattern *)>;

  Test canApply;
  News onFailure;
  Test onSuccess;

  template <typename A, typename B, typename C>
  static Attempts of(const A &canApply, const B &onFailure, const C &onSuccess) {
    return {Test::to(canApply), News::to(onFailure), Test::to(onSuccess)};
  }
};

/// As much of a ConversionPattern as the driver reads while it remaps an op's operands.
struct ConversionPattern {
  using Body = bool (*)(ConversionPattern *, Op *, void *operands, size_t count, void *rewriter);

  Body *virtuals;
  uint64_t fields[12];

  /// What a body is given for each operand.
  static Groups<Value *> remapped(void *operands, size_t count) {
    Groups<Value *> groups;
    for (size_t index = 0; index < count; ++index, groups.endGroup())
      if (driver.isOneToOne)
        groups.items.add(static_cast<Value **>(operands)[index]);
      else
        static_cast<ValueRange *>(operands)[index].addTo(groups.items);
    return groups;
  }
};

/// One of the lists in which a rewriter has the values that replace an op's results.
struct ValueList : SmallVector<Value *const> {
  Value *first[6];
};

/// A type, or from MLIR 22 on a value whose type is meant.
inline Type typeAskedAbout(uintptr_t subject) {
  return subject % 8 ? untagged<Value>(subject)->type() : untagged<const TypeStorage>(subject);
}

/// libstdc++'s. It is empty if it has no manager.
struct StdFunction {
  uintptr_t captures[2], manager, invoker;

  uintptr_t entry() const { return manager ? invoker : 0; }
};

struct TypeConverter {
  Span<StdFunction> callbacks() { return at<SmallVector<StdFunction>>(this, 8).items(); }
};

struct Legality {
  bool isRecursive, isLegal;
};

struct PlainListener {
  void *virtuals;
  /// Tells it from one that hears only of what a builder does.
  uint32_t isRewriters = true;
};

/// The table of virtual functions of a rewriter's listener.
struct ListenerTable {
  struct InsertPoint {
    Block *block;
    Link *place;
  };

  void *header[2], *destructors[2];
  void (*opInserted)(void *listener, Op *, InsertPoint previous);
  void *forBlocks[2];
  void (*opModified)(void *listener, Op *);
  void *forReplacing[2];
  void (*opErased)(void *listener, Op *);
  void *forPatterns[2];
  void (*matchFailed)(void *listener, Location, Callback<void(Diagnostic *)> explain);
  /// A class that derives from it may have more.
  void *later[16];

  static ListenerTable idle() {
    ListenerTable table = {};
    void (*nothing)() = [] {};
    for (size_t offset = sizeof table.header; offset < sizeof table; offset += 8)
      at<void (*)()>(&table, offset) = nothing;
    return table;
  }

  static PlainListener *&listenerOf(void *builder) { return at<PlainListener *>(builder, 8); }
  static ListenerTable *ofListener(void *listener) {
    return &at<ListenerTable>(at<void *>(listener, 0), -16);
  }

  /// Null if the builder has no rewriter's listener.
  static ListenerTable *of(void *builder) {
    PlainListener *listener = listenerOf(builder);
    return listener && listener->isRewriters ? ofListener(listener) : nullptr;
  }

  void giveTo(void *builder) { listenerOf(builder)->virtuals = destructors; }
};

/// A rewriter has virtual functions, which put its builder 8 bytes in.
inline void *builderOf(void *rewriter) { return &at<char>(rewriter, 8); }

struct SignatureConversion {
  /// What stands for an old argument: some of the new ones, or other values.
  struct Input {
    size_t first = 0, count = 0;
    Few<Value *> values;
  };

  /// Nothing for one that is dropped, or that a faulty pattern left out.
  std::optional<Input> input(size_t number) const {
    auto &all = at<SmallVector<char>>(this, 0);
    const char *entry = all.data + number * entryBytes();
    if (number >= all.size || !at<bool>(entry, entryBytes() - 8))
      return {};
    Input found = {at<size_t>(entry, 0), at<size_t>(entry, 8), {}};
    if (!driver.hasShortSignatures)
      found.values.addAll(at<SmallVector<Value *>>(entry, 16).items());
    else if (Value *value = at<Value *>(entry, 16))
      found.values.add(value);
    return found;
  }

  Span<Type> types() const { return at<SmallVector<Type>>(this, 16 + 4 * entryBytes()).items(); }

private:
  static size_t entryBytes() { return driver.hasShortSignatures ? 32 : 48; }
};

struct ConversionTarget {
  enum Action : uint32_t { Legal, Dynamic, Illegal };

  struct OpRule {
    const OpName *name;
    Action action;
    bool isRecursive;
    StdFunction callback;
  };

  struct DialectRule {
    Text name;
    Action action;
    uintptr_t callback = 0;
  };

  struct Rules {
    Span<OpRule> ops;
    std::vector<DialectRule> dialects;
    uintptr_t callbackForOthers = 0;
  };

  /// Nothing if it is laid out in an unknown way.
  std::optional<Rules> rules(void *context) const {
    // With assertions, a DenseMap starts with one more word, and from MLIR 23 on a StringMap too.
    for (auto [denseMap, stringMap] : {std::pair{24, 24}, {32, 24}, {32, 32}}) {
      ptrdiff_t ops = 8 + denseMap, dialects = ops + 16 + denseMap;
      ptrdiff_t callback = dialects + 2 * stringMap;
      if (at<void *>(this, callback + 32) != context)
        continue;
      Rules all = {
          at<SmallVector<OpRule>>(this, ops).items(), {}, at<StdFunction>(this, callback).entry()};
      auto &table = at<SmallVector<char *>>(this, dialects + stringMap - 24);
      for (char *entry : table.items())
        if (intptr_t(entry) > 0) // Neither empty nor removed.
          all.dialects.push_back({{entry + 16, at<size_t>(entry, 0)}, at<Action>(entry, 8)});
      bool isSound = all.dialects.size() == table.room &&
                     !anyOf(all.ops, [](OpRule &rule) { return rule.action > Illegal; }) &&
                     !anyOf(all.dialects, [](auto &rule) { return rule.action > Illegal; });
      if (isSound)
        for (char *entry : at<SmallVector<char *>>(this, callback - 24).items())
          for (DialectRule &rule : all.dialects)
            if (intptr_t(entry) > 0 && rule.name == Text(entry + 40, at<size_t>(entry, 0)))
              rule.callback = at<StdFunction>(entry, 8).entry();
      return isSound ? std::optional(all) : std::nullopt;
    }
    return {};
  }
};

} // namespace rewritedbg
