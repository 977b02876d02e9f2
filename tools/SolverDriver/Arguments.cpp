// Flags are spelled as Abseil allows, so that scripts for MiniMalloc run
// unchanged: one dash or two, "=" or a space, and "--noflag" for a switch.

#include "SolverDriver/Arguments.h"

#include "Support/Quantities.h"
#include "Terminal/Label.h"
#include "Terminal/Paths.h"
#include "Terminal/Suggestion.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace berth::solver {
namespace {

constexpr const char *solveHelp =
    R"(usage: berth solve IN.csv [-o OUT.csv] [OPTION]...

Gives each buffer in a CSV file an offset: within the capacity, or with none
given as low as it can. IN may be '-'. The summary goes to standard error.
Ctrl-C ends the search and writes the best packing so far.

  -o FILE                 write the solved CSV (standard output)
  --capacity SIZE         stop at the first packing that fits: 4096, 64KiB, 1.5MB
  --time-limit DURATION   search this long: 2s, 500ms, 1m30s or inf. Without it,
                          a capacity is searched until it is decided, and the
                          least height for a few seconds' worth of steps
  --threads N             how many threads may search (all cores)
  --json FILE             write the result as JSON
  --report FILE.html      draw the packing, as one web page
  --help                  show this
  --version               show the version

Examples:
  berth solve buffers.csv -o solved.csv
  berth solve buffers.csv --capacity 64KiB --time-limit 2s --json result.json

MiniMalloc's flags work too: --input, --output, --timeout, --validate and
--minimize_capacity. Those that tune its search are ignored.
Exit status: 0 done, 1 bad input, 2 wrong usage, 3 does not fit.
)";

constexpr const char *verifyHelp =
    R"(usage: berth verify SOLVED.csv [--capacity SIZE]

Checks that every buffer in a CSV file has an aligned offset, that no two share
a byte while both are live, and that all lie within the capacity.

)";

using Error = std::optional<std::string>;

struct Flag {
  std::string_view name;
  /// What its value must be; empty for a switch, which gets "true" or "false".
  std::string_view value;
  /// Says whether the value is a valid one.
  bool (*apply)(Arguments &arguments, std::string_view value);
};

template <auto Member>
bool setText(Arguments &arguments, std::string_view value) {
  arguments.*Member = value;
  return true;
}

template <auto Member, auto Parse>
bool setParsed(Arguments &arguments, std::string_view value) {
  auto parsed = Parse(value);
  if (!parsed)
    return false;
  auto result = *parsed;
  arguments.*Member = result;
  return true;
}

std::optional<bool> parseSwitch(std::string_view text) {
  std::string word(text);
  std::ranges::transform(word, word.begin(), [](char c) { return c | ' '; });
  if (word == "true" || word == "t" || word == "yes" || word == "y" ||
      word == "1")
    return true;
  if (word == "false" || word == "f" || word == "no" || word == "n" ||
      word == "0")
    return false;
  return std::nullopt;
}

std::optional<unsigned> parseCount(std::string_view text) {
  unsigned count = 0;
  auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count == 0)
    return std::nullopt;
  return count;
}

template <auto Member>
constexpr auto setSwitch = setParsed<Member, parseSwitch>;

bool ignoreText(Arguments &, std::string_view) { return true; }
bool ignoreSwitch(Arguments &, std::string_view value) {
  return parseSwitch(value).has_value();
}

constexpr std::string_view duration = "a duration like 2s, 500ms or 1m30s";

/// `verify` has the first few.
constexpr size_t verifyFlags = 3;
constexpr Flag flags[] = {
    {"help", "", setSwitch<&Arguments::help>},
    {"h", "", setSwitch<&Arguments::help>},
    {"capacity", "a size like 4096, 64KiB or 1.5MB",
     setParsed<&Arguments::capacity, parseSize>},
    {"o", "a file", setText<&Arguments::output>},
    {"json", "a file", setText<&Arguments::json>},
    {"report", "a file", setText<&Arguments::report>},
    {"time-limit", duration, setParsed<&Arguments::timeLimit, parseDuration>},
    {"threads", "a positive number",
     setParsed<&Arguments::threads, parseCount>},
    // MiniMalloc's.
    {"input", "a file", setText<&Arguments::input>},
    {"output", "a file", setText<&Arguments::output>},
    {"timeout", duration, setParsed<&Arguments::timeLimit, parseDuration>},
    {"validate", "", setSwitch<&Arguments::validate>},
    {"minimize_capacity", "", setSwitch<&Arguments::minimize>},
    {"print_solution", "", setSwitch<&Arguments::picture>},
    {"preordering_heuristics", "a list", ignoreText},
    {"canonical_only", "", ignoreSwitch},
    {"check_dominance", "", ignoreSwitch},
    {"dynamic_decomposition", "", ignoreSwitch},
    {"dynamic_ordering", "", ignoreSwitch},
    {"hatless_pruning", "", ignoreSwitch},
    {"monotonic_floor", "", ignoreSwitch},
    {"section_inference", "", ignoreSwitch},
    {"static_preordering", "", ignoreSwitch},
    {"unallocated_floor", "", ignoreSwitch}};

std::span<const Flag> flagsOf(Command command) {
  return {flags, command == Command::Verify ? verifyFlags : std::size(flags)};
}

std::string suggestFlag(Command command, std::string_view spelled) {
  // `berth` answers `--version` before it gets here.
  std::vector<std::string> names = {"--version"};
  for (const Flag &flag : flagsOf(command))
    names.push_back((flag.name.size() > 1 ? "--" : "-") +
                    std::string(flag.name));
  return terminal::suggest(spelled, names);
}

const Flag *findFlag(Command command, std::string_view name) {
  std::span<const Flag> known = flagsOf(command);
  auto flag = std::ranges::find(known, name, &Flag::name);
  return flag == known.end() ? nullptr : &*flag;
}

std::string_view takeWord(std::span<char *> &words) {
  std::string_view word = words.front();
  words = words.subspan(1);
  return word;
}

/// Takes the flag at the front of `words`, with its value.
Error takeFlag(Command command, std::span<char *> &words,
               Arguments &arguments) {
  std::string_view word = takeWord(words);
  std::string_view spelled = word.substr(0, word.find('='));
  std::string_view name = spelled.substr(spelled.starts_with("--") ? 2 : 1);
  std::string quoted = "'" + std::string(spelled) + "'";
  bool joined = spelled.size() < word.size();
  std::string_view value = word.substr(spelled.size() + joined);

  const Flag *flag = findFlag(command, name);
  if (flag && flag->value.empty() && !joined)
    value = "true";
  if (!flag && !joined && name.starts_with("no")) {
    flag = findFlag(command, name.substr(2));
    flag = flag && flag->value.empty() ? flag : nullptr;
    value = "false";
  }
  if (!flag)
    return "unknown option " + quoted + suggestFlag(command, spelled);
  if (!flag->value.empty() && !joined && !words.empty() &&
      !std::string_view(words.front()).starts_with("--"))
    value = takeWord(words);

  std::string wanted(flag->value.empty() ? "true or false" : flag->value);
  if (value.empty())
    return quoted + " needs " + wanted;
  if (!flag->apply(arguments, value))
    return quoted + " takes " + wanted + ", not '" + std::string(value) + "'" +
           (flag->value.empty() ? terminal::suggest(value, {"true", "false"})
                                : "");
  return std::nullopt;
}

Error parse(Command command, std::span<char *> words, Arguments &arguments) {
  std::vector<std::string> files;
  bool flagsEnded = false;
  while (!words.empty()) {
    std::string_view word = words.front();
    if (flagsEnded || word == "-" || !word.starts_with('-')) {
      files.emplace_back(takeWord(words));
    } else if (word == "--") {
      flagsEnded = true;
      takeWord(words);
    } else if (Error error = takeFlag(command, words, arguments)) {
      return error;
    }
  }
  if (arguments.help)
    return std::nullopt;
  if (!arguments.input.empty())
    files.push_back(arguments.input);
  if (files.size() != 1)
    return files.empty() ? "no input file" : "more than one input file";
  arguments.input = files.front();
  if (command == Command::Verify)
    return std::nullopt;
  return terminal::findClash(
      {{arguments.input},
       {arguments.output, arguments.json, arguments.report}});
}

} // namespace

std::optional<Arguments> parseArguments(Command command,
                                        std::span<char *> words) {
  Arguments arguments;
  Error error = parse(command, words, arguments);
  if (!error)
    return arguments;
  std::fprintf(stderr, "%s%s; see 'berth %s --help'\n",
               terminal::label(terminal::Severity::Error).c_str(),
               error->c_str(), command == Command::Solve ? "solve" : "verify");
  return std::nullopt;
}

void printHelp(Command command) {
  std::fputs(command == Command::Solve ? solveHelp : verifyHelp, stdout);
  std::fflush(stdout);
}

} // namespace berth::solver
