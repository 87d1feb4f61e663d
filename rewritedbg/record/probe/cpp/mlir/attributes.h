// How MLIR lays out attributes and locations.
#pragma once

#include "functions.h"

#include <optional>

namespace rewritedbg {

/// The field at some distance from an object's start.
template <typename Field>
Field &at(const void *object, ptrdiff_t offset) {
  return *reinterpret_cast<Field *>(uintptr_t(object) + offset);
}

/// A pointer whose low bits hold something else.
template <typename Item>
Item *untagged(uintptr_t word) {
  return reinterpret_cast<Item *>(word & ~uintptr_t(7));
}

struct StringRef {
  const char *data;
  size_t size;

  operator Text() const { return {data, size}; }
};

/// The start of one of LLVM's SmallVectors.
template <typename Item>
struct SmallVector {
  Item *data;
  uint32_t size, room;

  Span<Item> items() const { return {data, size}; }
};

template <typename Item>
struct StdVector {
  Item *first, *last, *limit;

  Span<Item> items() const { return {first, size_t(last - first)}; }
};

/// What differs between builds, and can be told from the IR itself. self_check.h does that.
inline struct {
  ptrdiff_t kindName = 0, opsInBlock = 0, regionBytes = 0;

  /// The size of a unique_function, since one lies before the name of an attribute's kind.
  ptrdiff_t functionBytes() const { return kindName - 112; }
} measured;

struct Attribute {
  struct Named {
    const Attribute *name, *value;
  };

  struct Place {
    const Attribute *file = nullptr;
    uint32_t line = 0, column = 0;
  };

  /// A resource's data is missing if nothing has supplied it.
  struct Resource {
    Text name;
    std::optional<Text> data;
    uint32_t alignment;
  };

  const void *kind;

  Text kindName() const { return at<StringRef>(kind, measured.kindName); }
  void *context() const { return at<void *>(at<void *>(kind, 0), 32); }

  bool isString() const { return kindName() == "builtin.string"; }
  Text string() const { return at<StringRef>(this, 16); }

  static constexpr Text dictionaryKind = "builtin.dictionary";
  bool isDictionary() const { return kindName() == dictionaryKind; }
  Span<const Named> entries() const { return at<Span<const Named>>(this, 8); }

  const Attribute *entry(Text name) const {
    for (Named each : isDictionary() ? entries() : Span<const Named>())
      if (each.name->string() == name)
        return each.value;
    return nullptr;
  }

  template <typename Visit>
  void forEachPart(const Visit &visit) const {
    if (mlir::walkAttribute)
      mlir::walkAttribute(kind, this, Callback<void(const Attribute *)>::to(visit),
                          Callback<void(Type)>::to([](Type) {}));
  }

  /// Of `dense<…>` or `dense_resource<…>`.
  Type elementsType() const { return at<Type>(this, 8); }

  /// The bytes of a `dense<…>` of numbers; nothing for any other attribute.
  Text denseData() const {
    Text name = kindName();
    if (!mlir::rawDataOf ||
        (name != "builtin.dense_int_or_fp_elements" && name != "builtin.dense_typed_elements"))
      return {};
    const Attribute *self = this;
    Span<const char> data = mlir::rawDataOf(&self);
    return {data.data, data.size()};
  }

  std::optional<Resource> resource() const {
    if (kindName() != "builtin.dense_resource_elements")
      return {};
    const void *entry = at<void *>(this, 24);
    Resource found = {at<StringRef>(entry, 0), {}, at<uint32_t>(entry, 32)};
    if (at<bool>(entry, 48 + measured.functionBytes()))
      found.data = at<StringRef>(entry, 16);
    return found;
  }

  /// Of a location that is a place in a file and no more.
  Place ownPlace() const {
    Text name = kindName();
    if (name == "builtin.file_line_loc") // Until MLIR 19.
      return {at<const Attribute *>(this, 8), at<uint32_t>(this, 16), at<uint32_t>(this, 20)};
    if (name != "builtin.file_line_range")
      return {};
    uintptr_t fileAndCount = at<uintptr_t>(this, 8);
    return {untagged<const Attribute>(fileAndCount), at<uint32_t>(this, 16),
            fileAndCount % 8 ? at<uint32_t>(this, 24) : 0};
  }

  /// The first place that a location names in the user's own files; failing that, in any.
  Place place() const {
    Place found = ownPlace();
    if (found.file)
      return found;
    Text name = kindName();
    auto fields = &at<const Attribute *const>(this, 8);
    using Parts = Span<const Attribute *const>;
    Parts parts = name == "builtin.name_loc"        ? Parts{fields + 1, 1}
                  : name == "builtin.call_site_loc" ? Parts{fields, 2}
                  : name == "builtin.opaque_loc"    ? Parts{fields + 2, 1}
                  : name == "builtin.fused_loc"     ? at<Parts>(this, 8)
                                                    : Parts();
    anyOf(parts, [&](const Attribute *part) {
      Place next = part->place();
      bool isUsers = next.file && (parts.size() == 1 || !next.file->namesInstalledFile());
      if (isUsers || !found.file)
        found = next;
      return isUsers;
    });
    return found;
  }

  /// A kernel's ops may come from a function of its compiler's library, which it calls.
  bool namesInstalledFile() const {
    Text path = string();
    return path.find("/site-packages/") != Text::npos || path.find("/dist-packages/") != Text::npos;
  }
};

using Location = const Attribute *;

} // namespace rewritedbg
