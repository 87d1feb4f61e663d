// Asks the tool which aliases it would give a type or an attribute, once for each kind of them.
#pragma once

#include "../mlir/op_printing.h"
#include "../support/hashes.h"

namespace rewritedbg {

class Aliases {
public:
  /// The definitions that the tool would print. Empty if nothing in the text is of a new kind.
  template <typename Storage>
  std::string definitionsFor(const Storage *subject, Text spelling) {
    if (spelling.size() > mostBytes || !hasNewKind(spelling))
      return "";
    // All that is asked of the dummy's location is its context.
    Location location = reinterpret_cast<Location>(subject);
    Printer print(Printer::contextOf(subject));
    const PrinterSlots *slots = PrinterSlots::of(print, location);
    if (!slots)
      return "";
    Stream stream;
    stream.mostBytes = 2 * mostBytes;
    std::string definitions;
    bool hasGathered = false;
    auto use = [&](AsmPrinter *printer) {
      if (std::exchange(hasGathered, true))
        definitions = stream.text;
      else
        printer->call(std::is_same_v<Storage, Attribute> ? slots->attribute : slots->type, subject);
    };
    DummyOp dummy(location, nullptr, Callback<void(AsmPrinter *)>::to(use));
    Trial::watchNewFiles();
    Trial::of([&] { print(&dummy.op, &stream); });
    return definitions;
  }

private:
  static constexpr size_t mostBytes = 1 << 16;

  /// A kind is known by its head, such as `#ttg.blocked`.
  bool hasNewKind(Text text) {
    auto isInHead = [](uint8_t each) { return isalnum(each) || each == '_' || each == '.'; };
    auto isSigil = [](char each) { return each == '#' || each == '!'; };
    bool hasNew = false;
    for (const char *at = text.begin();
         (at = std::find_if(at, text.end(), isSigil)) != text.end();) {
      const char *end = std::find_if_not(at + 1, text.end(), isInHead);
      if (Text head(at, end - at); head.find('.') != head.npos)
        hasNew |= !std::exchange(heads[digest(head)], true);
      at = end;
    }
    return hasNew;
  }

  Map<uint64_t, bool> heads;
};

} // namespace rewritedbg
