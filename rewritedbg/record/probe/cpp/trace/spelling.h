// The text of types and attributes. Weights are left out: sharing/weights.py has the same form.
#pragma once

#include "../mlir/printing.h"
#include "../support/hashes.h"

#include <cstdio>
#include <memory>

namespace rewritedbg {

inline std::string inHex(Text bytes) {
  std::string hex(2 * bytes.size(), 0);
  char *to = hex.data();
  for (uint8_t each : bytes)
    *to++ = "0123456789ABCDEF"[each / 16], *to++ = "0123456789ABCDEF"[each % 16];
  return hex;
}

/// As a dictionary or the section of resources has it.
inline std::string asKey(std::string name) {
  auto isOdd = [](char each) { return !isalnum(uint8_t(each)) && !contains(Text("_$."), each); };
  if (!anyOf(name, isOdd) && (isalpha(uint8_t(name[0])) || name[0] == '_'))
    return name;
  std::string escaped = "\"";
  for (char each : name)
    escaped +=
        each < ' ' || each == '"' || each == '\\' ? '\\' + inHex({&each, 1}) : std::string(1, each);
  return escaped + '"';
}

class Spelling {
public:
  bool keepsConstants = false;
  /// How often weights have been left out.
  uint64_t elisions = 0;

  std::string operator()(Type type) { return printer(type)(type); }

  std::string operator()(const Attribute *attribute) {
    if (std::string brief = elided(attribute); !brief.empty())
      return brief;
    std::string text = printer(attribute)(attribute);
    if (text.find("dense") != text.npos) {
      Map<const Attribute *, bool> seen;
      elideParts(attribute, text, seen);
    }
    return text;
  }

  /// The section that holds the blobs which were named so far. Empty unless there are new ones.
  std::string newResources() {
    if (!std::exchange(hasNewBlobs, false))
      return "";
    return "{-#\n  dialect_resources: {\n    builtin: {" + blobs.substr(1) + "\n    }\n  }\n#-}";
  }

  bool knows(void *context) { return printers.find(context); }

  void forgetAddresses() {
    printers.clear();
    stored.clear();
    blobs.clear();
  }

private:
  static constexpr size_t mostBytes = 4096, previewBytes = 8;

  Printer &printer(const void *subject) {
    std::unique_ptr<Printer> &made = printers[Printer::contextOf(subject)];
    if (!made)
      made = std::make_unique<Printer>(Printer::contextOf(subject));
    return *made;
  }

  /// Empty for an attribute that is written out.
  std::string elided(const Attribute *attribute) {
    std::optional<Attribute::Resource> resource = attribute->resource();
    Text data = resource ? resource->data.value_or("") : attribute->denseData();
    if (data.size() <= mostBytes || keepsConstants) {
      if (resource && resource->data && !std::exchange(stored[resource->name.data()], true))
        store(*resource);
      return "";
    }
    ++elisions;
    char sum[17];
    snprintf(sum, sizeof sum, "%016lx", digest(data));
    std::string name = (resource ? std::string(resource->name) + "_" : "") + "elided_" +
                       std::to_string(data.size()) + "_bytes_" +
                       inHex(data.substr(0, previewBytes)) + "_xxh64_" + sum;
    return "dense_resource<" + asKey(name) + "> : " + (*this)(attribute->elementsType());
  }

  void elideParts(const Attribute *whole, std::string &text, Map<const Attribute *, bool> &seen) {
    whole->forEachPart([&](const Attribute *part) {
      if (std::exchange(seen[part], true))
        return;
      std::string brief = elided(part);
      if (brief.empty())
        return elideParts(part, text, seen);
      // A dialect may print it without its type.
      std::string full = printer(part)(part);
      for (std::string *each : {&full, &brief})
        each->resize(each->rfind("> : ") + 1);
      for (size_t at = 0; (at = text.find(full, at)) != text.npos; at += brief.size())
        text.replace(at, full.size(), brief);
    });
  }

  void store(const Attribute::Resource &resource) {
    std::string key = "\n      " + asKey(std::string(resource.name)) + ": ";
    Text alignment(reinterpret_cast<const char *>(&resource.alignment), sizeof resource.alignment);
    blobs += "," + key + "\"0x" + inHex(alignment);
    (blobs += inHex(*resource.data)) += '"';
    hasNewBlobs = true;
  }

  Map<void *, std::unique_ptr<Printer>> printers;
  Map<const char *, bool> stored;
  std::string blobs;
  bool hasNewBlobs = false;
};

} // namespace rewritedbg
