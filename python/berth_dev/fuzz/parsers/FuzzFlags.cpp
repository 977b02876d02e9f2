// Any bytes as the words of a command line, one on each line. Each word is
// tried as a size, as a duration and as the value of every option of a compile,
// and all together as the arguments of `berth solve` and `berth verify`.

#include "Compiler/Flags.h"
#include "Require.h"
#include "SolverDriver/Arguments.h"
#include "Support/Quantities.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace berth;

static void requireCName(StringRef name) {
  static const Regex pattern("^[A-Za-z_][A-Za-z_0-9]*$");
  require(pattern.match(name), "a function has a name that C allows");
}

// These stand in for the ones that write calls, which need most of MLIR.
// NOLINTBEGIN(performance-unnecessary-value-param)
SpacePolicy::Allocate berth::allocateByCalling(std::string name) {
  requireCName(name);
  return {};
}
SpacePolicy::Free berth::freeByCalling(std::string name) {
  requireCName(name);
  return {};
}
SpacePolicy::Copy berth::copyByCalling(std::string name) {
  requireCName(name);
  return {};
}
// NOLINTEND(performance-unnecessary-value-param)

using Units = StringMap<uint64_t>;

/// A sum of numbers with units, in integers so wide that nothing overflows.
static std::optional<int64_t> addUp(StringRef text, const Units &units,
                                    unsigned mostTerms) {
  static const Regex term("^([0-9]*)\\.?([0-9]*)([A-Za-z]+|$)");
  unsigned width = 4 * text.size() + 128;
  APInt total(width, 0);
  do {
    SmallVector<StringRef, 4> parts;
    if (!mostTerms-- || !term.match(text, &parts) ||
        (parts[1].empty() && parts[2].empty()) ||
        !units.contains(parts[3].lower()))
      return std::nullopt;
    APInt value(width, (parts[1] + parts[2]).str(), 10);
    value *= units.lookup(parts[3].lower());
    total += value.udiv(APIntOps::pow(APInt(width, 10), parts[2].size()));
    text = text.drop_front(parts[0].size());
  } while (!text.empty());
  return total.trySExtValue();
}

static void checkSize(StringRef word) {
  static const Units units = {{"", 1},
                              {"b", 1},
                              {"kb", 1'000},
                              {"mb", 1'000'000},
                              {"gb", 1'000'000'000},
                              {"tb", 1'000'000'000'000},
                              {"kib", 1ULL << 10},
                              {"mib", 1ULL << 20},
                              {"gib", 1ULL << 30},
                              {"tib", 1ULL << 40}};
  bool isAmbiguous = word.contains('.') && isDigit(word.back());
  require(parseSize(word) ==
              (isAmbiguous ? std::nullopt : addUp(word, units, 1)),
          "a size is read exactly");
}

static void checkDuration(StringRef word) {
  static const Units units = {{"", 1'000'000'000},     {"ns", 1},
                              {"us", 1'000},           {"ms", 1'000'000},
                              {"s", 1'000'000'000},    {"m", 60'000'000'000},
                              {"h", 3'600'000'000'000}};
  std::optional<int64_t> count;
  if (auto duration = solver::parseDuration(word))
    count = duration->count();
  require(count == (word == "inf" ? INT64_MAX : addUp(word, units, UINT_MAX)),
          "a duration is read exactly");
}

static std::string withoutLeadingZeros(StringRef word) {
  std::string text;
  for (auto [index, letter] : enumerate(word))
    if (letter != '0' || (!text.empty() && isDigit(text.back())) ||
        index + 1 == word.size() || !isDigit(word[index + 1]))
      text += letter;
  return text;
}

/// The bounds or the donated arguments, as one would write them.
static std::string listText(const CompileOptions &options) {
  SmallVector<std::string> items;
  for (auto [argument, dimension, limit] : options.bounds)
    items.push_back(utostr(argument) +
                    (dimension ? ":" + utostr(*dimension) : "") + "=" +
                    utostr(limit));
  for (unsigned argument : options.donated)
    items.push_back(utostr(argument));
  return options.donateAll ? "all" : join(items, ",");
}

static void checkFlag(const CompileFlag &flag, const std::string &word) {
  CompileOptions options;
  if (errorToBool(applyFlag(options, flag.name, word)))
    return;
  // The limit of a bound may be written as -0.
  if (flag.name == "bound" || flag.name == "donate")
    require(listText(options) ==
                Regex("=-0$").sub("=0", withoutLeadingZeros(word)),
            "a list is read exactly");
  const auto &spaces = options.policy.spaces;
  const SpacePolicy &policy =
      spaces.empty() ? options.policy.everywhere : spaces.begin()->second;
  StringRef value = StringRef(word).substr(word.rfind('=') + 1);
  require(spaces.empty() || word.find('=') != std::string::npos,
          "a space is one that was named");
  if (flag.name == "align")
    require(isPowerOf2_64(*policy.alignment) &&
                itostr(*policy.alignment) == withoutLeadingZeros(value),
            "an alignment is read exactly");
  if (flag.name == "workspace")
    require(policy.workspace.has_value(), "a workspace is set");
}

static void checkCommand(solver::Command command,
                         std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size());
  for (std::string &word : words)
    pointers.push_back(word.data());
  if (auto arguments = solver::parseArguments(command, pointers))
    require(arguments->capacity.value_or(0) >= 0 && !arguments->output.empty(),
            "the arguments are usable");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  // No command line has one.
  if (text.contains('\0'))
    return -1;
  std::vector<std::string> words;
  for (StringRef word : split(text, '\n')) {
    words.push_back(word.str());
    checkSize(word);
    checkDuration(word);
    for (const CompileFlag &flag : compileFlags())
      checkFlag(flag, words.back());
  }
  checkCommand(solver::Command::Solve, words);
  checkCommand(solver::Command::Verify, words);
  return 0;
}
