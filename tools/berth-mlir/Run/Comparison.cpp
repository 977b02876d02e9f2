#include "Run/Comparison.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

namespace {
/// An array, or printed text as its words.
struct ComparedOutput {
  int64_t size() const { return array ? array->size() : int64_t(words.size()); }
  std::string textAt(int64_t index) const {
    return array ? array->textAt(index) : "'" + words[index].str() + "'";
  }
  std::string shapeText() const {
    return array ? array->typeText() : std::to_string(size()) + " words long";
  }
  StringRef noun() const { return array ? "element" : "word"; }

  std::string name;
  const HostArray *array = nullptr;
  SmallVector<StringRef, 0> words = {};
};
} // namespace

/// The words of printed text: without the sign of a NaN, and without what
/// `printMemref` says of where a buffer lies.
static SmallVector<StringRef, 0> wordsOf(StringRef text) {
  SmallVector<StringRef, 0> words;
  while (!text.empty()) {
    auto [before, after] = text.split("base@ = ");
    SplitString(before, words, " \t\r\n,[]()");
    text = after.substr(after.find("data ="));
  }
  llvm::replace(words, StringRef("-nan"), StringRef("nan"));
  return words;
}

/// Calls `visit` with each output that both calls have, unless its bytes are
/// the same.
static void forEachChangedPair(
    const Execution &a, const Execution &b,
    const DenseSet<size_t> &ignoredArguments,
    function_ref<void(const ComparedOutput &, const ComparedOutput &)> visit) {
  auto arrays = [&](const Twine &name, const HostArray &one,
                    const HostArray &other) {
    if (one.shape != other.shape || one.data != other.data)
      visit({name.str(), &one}, {name.str(), &other});
  };
  for (auto [number, one, other] : llvm::enumerate(a.results, b.results))
    arrays("result " + Twine(number), one, other);
  for (auto [number, one, other] : llvm::enumerate(a.arguments, b.arguments))
    if (!ignoredArguments.contains(number))
      arrays("argument " + Twine(number), one, other);
  for (const auto &[name, one] : a.globals)
    if (auto other = b.globals.find(name);
        other != b.globals.end() && other->second.element == one.element)
      arrays("global '" + name + "'", one, other->second);
  if (a.printed != b.printed)
    visit({"the printed text", nullptr, wordsOf(a.printed)},
          {"the printed text", nullptr, wordsOf(b.printed)});
}

/// A bit for each element of `wanted` that differs, and a last one for the
/// shape. If the shape differs, all are set.
static BitVector differingElements(const ComparedOutput &got,
                                   const ComparedOutput &wanted) {
  bool isAlike = wanted.array ? got.array->shape == wanted.array->shape
                              : got.size() == wanted.size();
  BitVector bits(wanted.size() + 1, !isAlike);
  for (int64_t i = 0; isAlike && i < wanted.size(); ++i)
    bits[i] = wanted.array ? !isSameAt(*got.array, *wanted.array, i)
                           : got.words[i] != wanted.words[i];
  return bits;
}

std::vector<std::string>
OutputComparison::differencesIn(const Execution &got) const {
  std::vector<std::string> sentences;
  forEachChangedPair(
      got, reference, ignoredArguments,
      [&](const ComparedOutput &own, const ComparedOutput &wanted) {
        BitVector bits = differingElements(own, wanted);
        if (auto known = ignored.find(wanted.name); known != ignored.end())
          bits.reset(known->second);
        if (bits.back())
          sentences.push_back(
              llvm::formatv("{0} is {1}, but unplanned it is {2}", own.name,
                            own.shapeText(), wanted.shapeText()));
        else if (int first = bits.find_first(); first >= 0)
          sentences.push_back(
              llvm::formatv("{0} differs from the unplanned "
                            "program's in {1} of {2:N} {3}{4}; "
                            "{3} {5} is {6}, not {7}",
                            own.name, bits.count(), own.size(), own.noun(),
                            own.size() == 1 ? "" : "s", first,
                            own.textAt(first), wanted.textAt(first)));
      });
  return sentences;
}

void OutputComparison::ignoreWhatVaries(const Execution &again) {
  forEachChangedPair(
      again, reference, ignoredArguments,
      [&](const ComparedOutput &own, const ComparedOutput &wanted) {
        ignored[wanted.name] |= differingElements(own, wanted);
      });
}

int64_t OutputComparison::ignoredCount() const {
  int64_t count = 0;
  for (const BitVector &bits : make_second_range(ignored))
    count += int64_t(bits.count()) - bits.back();
  return count;
}
