// The writer of all JSON: the plans of the compiler and of the solver, and the
// data of the web page. It streams, so a million buffers need no tree.
//
// `llvm::json` is not used, since `berth solve` must start without LLVM.

#ifndef BERTH_SUPPORT_JSONWRITER_H
#define BERTH_SUPPORT_JSONWRITER_H

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

enum class JsonFlavor {
  /// An indented file in UTF-8. A byte that is not UTF-8 is taken as Latin-1,
  /// which keeps names distinct.
  File,
  /// The contents of a script element: no spaces, and ASCII without a '<', so
  /// that it can neither end the element nor start a comment. Each byte of a
  /// string is one character, for the script to decode. An integer that a
  /// double would round is a string.
  Script,
};

/// Whether each member of an object or an array has a line of its own. All that
/// is nested in `OneLine` stays on that line.
enum class JsonLayout { Lines, OneLine };

class JsonWriter {
public:
  explicit JsonWriter(std::ostream &out, JsonFlavor flavor = JsonFlavor::File)
      : out(out), flavor(flavor) {}

  /// Writes an object, whose members `writeMembers()` writes. The stream has
  /// all the text once the outermost object or array has ended.
  template <typename Function>
  void object(JsonLayout layout, const Function &writeMembers) {
    open('{', layout);
    writeMembers();
    close('}');
  }

  /// Writes an array, whose elements `writeElements()` writes.
  template <typename Function>
  void array(JsonLayout layout, const Function &writeElements) {
    open('[', layout);
    writeElements();
    close(']');
  }

  /// Starts a member of an object. Its value must come next.
  JsonWriter &key(std::string_view name);

  void null() { literal("null"); }
  void value(std::string_view text);
  void value(double number);
  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>)
      literal(number ? "true" : "false");
    else
      integer(number);
  }
  template <typename Value>
  void value(const std::optional<Value> &known) {
    if (known)
      return value(*known);
    null();
  }
  /// Writes a number with exactly `decimals` decimals.
  void fixed(double number, int decimals);

private:
  void open(char bracket, JsonLayout layout);
  void close(char bracket);
  void separate();
  void breakLine();
  void literal(std::string_view text);
  void integer(int64_t number);
  void appendString(std::string_view text);

  std::ostream &out;
  JsonFlavor flavor;
  /// The text that `out` has not been given yet.
  std::string pending;
  /// How many brackets are open, and how many of those are on one line.
  int depth = 0, oneLineDepth = 0;
  bool isFirstMember = true, isAfterKey = false;
};

} // namespace berth

#endif // BERTH_SUPPORT_JSONWRITER_H
