// The lines of the files that locations name.
#pragma once

#include "../mlir/attributes.h"
#include "../support/mapped_file.h"

#include <memory>

namespace rewritedbg {

class SourceFiles {
public:
  /// The text of a location's line, before it and from it on.
  std::pair<Text, Text> around(Location location) {
    auto [name, number, column] = location ? location->ownPlace() : Attribute::Place();
    if (!name || !number || !column)
      return {};
    std::unique_ptr<File> &file = files[name];
    if (!file)
      file = std::make_unique<File>(std::string(name->string()));
    Text line = file->line(number);
    return column <= line.size() ? std::pair(line.substr(0, column - 1), line.substr(column - 1))
                                 : std::pair<Text, Text>();
  }

private:
  struct File : MappedFile {
    using MappedFile::MappedFile;

    /// The file is split only as far as it is asked about, since weights may follow.
    Text line(size_t number) {
      while (lines.size() < number && !rest.empty())
        lines.push_back(takeUpTo('\n', rest));
      return number <= lines.size() ? lines[number - 1] : "";
    }

    Text rest = text;
    std::vector<Text> lines;
  };

  Map<const Attribute *, std::unique_ptr<File>> files;
};

} // namespace rewritedbg
