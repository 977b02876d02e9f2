// Any bytes as the words of a command line, one on each line. Each word is
// tried as a size, as a duration and as the value of every option of a compile,
// and all together by the one parser: with the tables of `berth solve`, of
// `berth verify` and of the compiler's library.

#include "Compiler/Flags.h"
#include "Driver/Settings.h"
#include "Require.h"
#include "Support/Quantities.h"
#include "Terminal/VerifyArguments.h"
#include "berth/SolveArguments.h"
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
  if (auto duration = parseDuration(word))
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

/// Parses `words`, and checks that what is accepted means the same when each
/// option is written as one word, with its own name.
static void checkTable(OptionTable table, ArrayRef<std::string> words) {
  std::vector<std::string> applied;
  for (CommandOption &option : table.options)
    option.apply = [&, plain = option](std::string_view value) {
      require(!value.empty(), "no option is given an empty value");
      bool isBare = plain.valueForm.empty() && value == "true";
      applied.push_back(plain.name + (isBare ? "" : "=" + std::string(value)));
      return plain.apply(value);
    };
  std::vector<std::string> files, filesAgain;
  if (std::optional<std::string> error = parseOptions(table, words, files))
    return require(StringRef(*error).contains('\''), "an error quotes a word");
  require(applied.size() + files.size() <= words.size(),
          "no word is used twice");

  std::vector<std::string> first = std::exchange(applied, {}), plain = first;
  plain.emplace_back("--");
  append_range(plain, files);
  require(!parseOptions(table, plain, filesAgain) && applied == first &&
              filesAgain == files,
          "the plain spelling means the same");
}

static void checkCommands(ArrayRef<std::string> words) {
  solver::SolveArguments solve;
  checkTable(solveSyntax(solve).table, words);
  require(solve.capacity.value_or(0) >= 0 && !solve.output.empty(),
          "the arguments are usable");

  terminal::VerifyArguments verify;
  checkTable(verifySyntax(verify).table, words);

  DriverSettings settings;
  OptionTable table{planningOptions(settings)};
  table.add(linkingOptions(settings));
  table.add(instanceOptions(settings));
  checkTable(std::move(table), words);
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
  checkCommands(words);
  return 0;
}
