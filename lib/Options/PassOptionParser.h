// Lets MLIR parse and print the option types of berth/PassOptions.h.

#ifndef BERTH_OPTIONS_PASSOPTIONPARSER_H
#define BERTH_OPTIONS_PASSOPTIONPARSER_H

#include "berth/PassOptions.h"
#include "llvm/Support/CommandLine.h"

namespace berth {

/// Returns `text` with `%XX` for each byte that has a meaning in a textual
/// pipeline. MLIR's own quoting cannot hold an unbalanced brace or quote, and a
/// symbol's name can.
std::string escapeOptionText(llvm::StringRef text);
std::string unescapeOptionText(llvm::StringRef text);

} // namespace berth

template <typename T>
class llvm::cl::parser<berth::PassOptionValue<T>>
    : public basic_parser<berth::PassOptionValue<T>> {
  using Value = berth::PassOptionValue<T>;

public:
  explicit parser(Option &option) : basic_parser<Value>(option) {}

  /// Never fails. The pass reports an invalid text, as a diagnostic.
  bool parse(Option &, StringRef, StringRef text, Value &value) {
    value = Value::parse(berth::unescapeOptionText(text));
    return false;
  }

  static void print(raw_ostream &out, const Value &value) {
    out << berth::escapeOptionText(value.text());
  }

  void printOptionDiff(const Option &option, const Value &,
                       const OptionValue<Value> &, size_t width) const {
    this->printOptionNoValue(option, width);
  }
};

#endif // BERTH_OPTIONS_PASSOPTIONPARSER_H
