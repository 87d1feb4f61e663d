// Finds what a module's values were called in its source. MLIR's parser keeps only locations,
// and an op's is just after the names of its results.
#pragma once

#include "mirror.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

namespace rewritedbg {

class Names {
public:
  static void write(Spool &out, Mirror &mirror, Operation *module) {
    Names names(mirror);
    Uses uses;
    names.stream.SetBufferSize(1 << 12);
    names.collect(module, uses);
    names.stream.flush();
    llvm::MapVector<StringAttr, std::string> lines;
    module->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto at = Tables::inFile(op->getLoc()); at && mirror.has(op))
        lines[at.getFilename()] += std::to_string(at.getStartLine()) + " ";
    });
    for (auto &[file, numbers] : lines)
      out.sighted("lines", file, numbers, out.process);
    if (!names.json.empty())
      out.event("names", Json{"{" + names.json.substr(1) + "}"});
  }

private:
  /// Names are made distinct within each function, since lowering merges its regions.
  using Uses = DenseMap<StringRef, unsigned>;

  explicit Names(Mirror &mirror) : mirror(mirror) {}

  void collect(Operation *parent, Uses &outer) {
    Uses own, &uses = parent->hasAttr(SymbolTable::getSymbolAttrName()) ? own : outer;
    SmallVector<Operation *> inner;
    for (Region &region : parent->getRegions())
      for (Block &block : region) {
        for (Label::Argument &argument : mirror.find(&block)->arguments)
          if (StringRef text = around(argument.value.getLoc()).second; text.consume_front("%"))
            add(argument.id, text.take_while(isInName), uses);
        for (Operation &op : block)
          if (Node *node = mirror.find(&op); node && node->written) {
            addResults(*node, uses);
            if (op.getNumRegions())
              inner.push_back(&op);
          }
      }
    for (Operation *op : inner)
      collect(op, uses);
  }

  /// Reads `%a, %b:2 =` backwards.
  void addResults(Node &node, Uses &uses) {
    unsigned left = node.op->getNumResults();
    StringRef text = left ? around(node.op->getLoc()).first.rtrim() : "";
    for (const char *separator = "="; left && text.consume_back(separator); separator = ",") {
      size_t sigil = text.rfind('%');
      auto [name, suffix] = text.substr(sigil).substr(1).rtrim().split(':');
      unsigned count = 1;
      if (!llvm::all_of(name, isInName) || (!suffix.empty() && suffix.getAsInteger(10, count)) ||
          count > left)
        return;
      left -= count;
      for (unsigned index = 0; index < count; ++index)
        add(node.firstResult + left + index,
            count == 1 ? name : saver.save(name + "#" + Twine(index)), uses);
      text = text.take_front(sigil).rtrim();
    }
  }

  void add(Id value, StringRef name, Uses &uses) {
    if (name.empty())
      return;
    StringRef distinct = name;
    while (!uses.try_emplace(distinct, 0).second)
      distinct = saver.save(name + "_" + Twine(++uses[name]));
    stream << ",\"" << value << "\":\"" << distinct << '"';
  }

  static bool isInName(char each) {
    return llvm::isAlnum(each) || each == '_' || each == '$' || each == '.' || each == '-';
  }

  /// The text of a location's line, before it and from it on.
  std::pair<StringRef, StringRef> around(Location location) {
    auto at = dyn_cast<FileLineColRange>(location);
    if (!at)
      return {};
    auto [found, isNew] = files.try_emplace(at.getFilename());
    File &file = found->second;
    if (isNew && llvm::sys::fs::is_regular_file(at.getFilename().getValue()))
      if (auto buffer = llvm::MemoryBuffer::getFile(at.getFilename().getValue())) {
        file.buffer = std::move(*buffer);
        file.buffer->getBuffer().split(file.lines, '\n');
      }
    if (at.getStartLine() - 1 >= file.lines.size())
      return {};
    StringRef line = file.lines[at.getStartLine() - 1];
    return {line.take_front(at.getStartColumn() - 1), line.substr(at.getStartColumn() - 1)};
  }

  struct File {
    std::unique_ptr<llvm::MemoryBuffer> buffer;
    SmallVector<StringRef, 0> lines;
  };
  Mirror &mirror;
  DenseMap<StringAttr, File> files;
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver{memory};
  std::string json;
  llvm::raw_string_ostream stream{json};
};

} // namespace rewritedbg
