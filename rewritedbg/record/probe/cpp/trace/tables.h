// Numbers texts, shapes and patterns, and writes each the first time that it is needed.
#pragma once

#include "../mlir/driver.h"
#include "../printing/aliases.h"
#include "../printing/declared.h"
#include "../sites/sites.h"
#include "spelling.h"
#include "spool.h"

namespace rewritedbg {

/// Covers what a shape holds.
inline Hash shapeHash(const Op *op) {
  Hash hash;
  hash.add(op->name);
  hash.add(op->attributes);
  hash.add(op->regionCount);
  hash.add(op->propertiesHash());
  for (unsigned number = 0; number < op->resultCount; ++number)
    hash.add(op->result(number)->type());
  return hash;
}

class Tables {
public:
  Tables(Spool &out, Sites &sites) : out(out), sites(sites) {}

  Spelling spell;
  /// Null if the tool is not to be asked how it prints things.
  DeclaredOps *declared = nullptr;
  uint64_t contextsForgotten = 0;

  struct Traits {
    bool needsSyntax = false, hasWeights = false;
  };

  Traits traitsOf(Id shape) const { return traits[shape]; }
  bool hasWeights(Id text) { return textsWithWeights.find(text); }

  Id text(Text text) {
    if (text.empty())
      return 0;
    Id &number = texts[digest(text)];
    if (!number) {
      out.event("text", Json{quoted(text)});
      number = ++out.counts.texts;
    }
    return number;
  }

  /// The text of a type or an attribute. Unless `isFinal`, a recursive struct may lack its body.
  template <typename Storage>
  Id printed(const Storage *subject, bool isFinal = true) {
    if (!subject)
      return text("<<NULL>>");
    if (Id number = byAddress.lookup(subject))
      return number;
    uint64_t elisions = spell.elisions;
    std::string spelling = spell(subject);
    Id number = text(spelling);
    if (spell.elisions != elisions)
      textsWithWeights[number] = true;
    else if (std::string lines = declared ? aliases.definitionsFor(subject, spelling) : "";
             !lines.empty())
      out.event("aliases", Json{quoted(lines)});
    return isFinal || spelling.find("opaque") == spelling.npos ? byAddress[subject] = number
                                                               : number;
  }

  Ids typesOf(Values values) {
    Ids numbers;
    for (Value *value : values)
      numbers.add(printed(value->type()));
    return numbers;
  }

  Id shape(const Op *op, Hash hash) {
    Id number = shapesByHash.lookup(hash.value);
    return number ? number : shapesByHash[hash.value] = newShape(op);
  }

  /// rewritedbg writes the `pattern` event, since it shortens the name.
  Address functionOf(const Pattern &pattern) const {
    return pattern.function() && sites.files.isCode(pattern.function()) ? pattern.function() : 0;
  }

  Id siteOf(const Pattern &pattern) {
    return sites.virtuals("pattern", pattern.object(), functionOf(pattern));
  }

  Id pattern(const Pattern &pattern) {
    Hash hash;
    hash.add(digest(pattern.name()));
    Text root = pattern.root() ? pattern.root()->text() : "";
    hash.add(digest(root));
    hash.add(pattern.benefit);
    // Patterns of one name, or of none, are told apart by their code.
    hash.add(at<Address>(pattern.object(), 0)), hash.add(functionOf(pattern));
    Id &number = patterns[hash.value];
    if (!number) {
      Id site = siteOf(pattern);
      out.notice("pattern", Json{quoted(pattern.name())}, Json{quoted(root)}, Id(pattern.benefit),
                 site);
      number = ++out.counts.patterns;
    }
    return number;
  }

  /// Says where the code is that answers for a text, unless that was the last said of it.
  void callback(const char *kind, Id subject, Id site) {
    if (subject && std::exchange(callbacks[subject], site) != site)
      out.event("callback", kind, subject, site);
  }

  /// An op has been folded.
  void folder(const OpName *name) {
    if (!std::exchange(folders[name], true))
      callback("fold", text(name->text()), sites.single("fold", at<Address>(name, 0)));
  }

  struct Place {
    Id file = 0, line = 0, column = 0;
  };

  Place place(Location location) {
    if (location != lastLocation) {
      lastLocation = location;
      auto [file, line, column] = location ? location->place() : Attribute::Place();
      lastPlace = {file ? fileName(file) : 0, line, column};
    }
    return lastPlace;
  }

  void writeResources() {
    if (std::string section = spell.newResources(); !section.empty())
      out.event("definitions", "", Json{quoted(section)});
  }

  /// A context is gone, and its addresses may be used again.
  void forgetAddresses() {
    byAddress.clear();
    shapesByHash.clear();
    files.clear();
    folders.clear();
    spell.forgetAddresses();
    lastLocation = nullptr;
    ++contextsForgotten;
  }

private:
  __attribute__((noinline)) Id newShape(const Op *op) {
    std::string name = quoted(op->name->text());
    Ids types = typesOf(op->results());
    const Attribute *inherent = op->properties();
    Traits found = {declared && !declared->has(op->name->text(), inherent)};
    std::string properties = entries(inherent, found), attributes = entries(op->attributes, found);
    Hash content;
    content.add(digest(name + properties + attributes));
    content.add(op->regionCount);
    for (Id type : types)
      content.add(type);
    Id &number = shapes[content.value];
    if (!number) {
      out.event("shape", Json{name}, types, Json{properties}, Json{attributes},
                Id(op->regionCount));
      number = ++out.counts.shapes;
      traits.resize(number + 1), traits[number] = found;
    }
    return number;
  }

  Id fileName(const Attribute *name) {
    Id number = files.lookup(name);
    return number ? number : files[name] = text(name->string());
  }

  std::string entries(const Attribute *attribute, Traits &found) {
    auto number = [&](const Attribute *value) {
      Id text = printed(value);
      return found.hasWeights |= hasWeights(text), std::to_string(text);
    };
    if (!attribute || !attribute->isDictionary())
      return attribute ? "{\"properties\":" + number(attribute) + "}" : "{}";
    std::string json;
    for (auto [name, value] : attribute->entries())
      if (!isDriversMark(name->string()))
        json += (json.empty() ? "" : ",") + quoted(name->string()) + ":" + number(value);
    return "{" + json + "}";
  }

  Spool &out;
  Sites &sites;
  Aliases aliases;
  std::vector<Traits> traits;
  Map<Id, bool> textsWithWeights;
  Map<Id, Id> callbacks;
  Map<const OpName *, bool> folders;
  Map<uint64_t, Id> texts, shapes, patterns, shapesByHash;
  Map<const void *, Id> byAddress, files;
  Location lastLocation = nullptr;
  Place lastPlace;
};

} // namespace rewritedbg
