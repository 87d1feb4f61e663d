// Finds what a module's values were called in its source, and which lines it came from. MLIR's
// parser keeps only locations, and an op's is just after the names of its results.
#pragma once

#include "mirror.h"
#include "source_files.h"

namespace rewritedbg {

class Names {
public:
  static void write(Spool &out, Mirror &mirror, Op *module) {
    Names names(mirror);
    Uses uses;
    names.addLine(module);
    names.collect(module, uses);
    if (!names.json.empty())
      out.event("names", Json{names.json.replace(0, 1, "{") += '}'});
    for (auto &[file, lines] : names.lines)
      out.notice("lines", Json{quoted(file->string())}, Span<const Id>{lines.data(), lines.size()});
  }

private:
  /// Names are made distinct within each function, since lowering merges its regions.
  using Uses = Map<uint64_t, unsigned>;

  explicit Names(Mirror &mirror) : mirror(mirror) {}

  void collect(Op *parent, Uses &outer) {
    Uses own, &uses = parent->resultCount || parent->symbolName().empty() ? outer : own;
    Few<Op *> inner;
    parent->forEachBlock([&](Block *block) {
      for (Label::Argument &argument : mirror.find(block)->arguments)
        if (Text text = files.around(argument.value->location()).second; startsWith(text, "%"))
          add(argument.id, nameAt(text.substr(1)), uses);
      for (Op *op : block->ops())
        if (Node *node = mirror.find(op); node && node->written) {
          addLine(op);
          addResults(*node, uses);
          if (op->regionCount)
            inner.add(op);
        }
    });
    for (Op *op : inner)
      collect(op, uses);
  }

  void addLine(Op *op) {
    if (auto [file, line, column] = op->location->place(); file) {
      size_t &count = linesByFile[file];
      if (!count)
        lines.push_back({file, {}}), count = lines.size();
      lines[count - 1].second.push_back(line);
    }
  }

  /// Reads `%a, %b:2 =` backwards.
  void addResults(Node &node, Uses &uses) {
    unsigned left = node.op->resultCount;
    Text text = left ? trimmed(files.around(node.op->location).first) : "";
    for (char separator = '='; left && !text.empty() && text.back() == separator; separator = ',') {
      size_t sigil = text.rfind('%');
      if (sigil == text.npos)
        return;
      Text word = trimmed(text.substr(sigil + 1, text.size() - sigil - 2)), name = nameAt(word);
      unsigned count = 1;
      if (name != word && (word[name.size()] != ':' ||
                           std::from_chars(name.end() + 1, word.end(), count).ptr != word.end()))
        return;
      if (count > left)
        return;
      left -= count;
      if (count == 1)
        add(node.firstResult + left, name, uses);
      for (unsigned index = 0; count > 1 && index < count; ++index)
        add(node.firstResult + left + index, std::string(name) + "#" + std::to_string(index), uses);
      text = trimmed(text.substr(0, sigil));
    }
  }

  void add(Id value, Text name, Uses &uses) {
    if (name.empty())
      return;
    std::string distinct(name);
    while (uses.find(digest(distinct)))
      distinct = std::string(name) + "_" + std::to_string(++uses[digest(name)]);
    uses[digest(distinct)];
    char number[16] = ",\"";
    json.append(number, put(number + 2, value)).append("\":\"").append(distinct) += '"';
  }

  static Text nameAt(Text text) {
    auto isInName = [](char each) {
      return (each >= '0' && each <= '9') || ((each | 32) >= 'a' && (each | 32) <= 'z') ||
             each == '_' || each == '$' || each == '.' || each == '-';
    };
    return text.substr(0, std::find_if_not(text.begin(), text.end(), isInName) - text.begin());
  }

  static Text trimmed(Text text) { return text.substr(0, text.find_last_not_of(" \t") + 1); }

  Mirror &mirror;
  SourceFiles files;
  std::string json;
  std::vector<std::pair<const Attribute *, std::vector<Id>>> lines;
  Map<const Attribute *, size_t> linesByFile;
};

} // namespace rewritedbg
