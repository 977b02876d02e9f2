#include "SolveArguments.h"

#include "Support/Quantities.h"
#include "Terminal/VerifyArguments.h"

#include <charconv>

namespace berth::solver {

constexpr const char *solvePurpose =
    R"(Gives each buffer in a CSV file an offset: within the capacity, or with none
given as low as it can. IN may be '-'. The summary goes to standard error.
Ctrl-C ends the search and writes the best packing so far.
)";

constexpr const char *solveEpilogue = R"(Examples:
  berth solve buffers.csv -o solved.csv
  berth solve buffers.csv --capacity 64KiB --time-limit 2s --json result.json

MiniMalloc's flags work too: --input, --output, --timeout, --validate and
--minimize_capacity. Those that tune its search are ignored.
Exit status: 0 done, 1 bad input, 2 wrong usage, 3 does not fit.
)";

static std::optional<unsigned> parseThreadCount(std::string_view text) {
  unsigned count = 0;
  auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size() || count == 0)
    return std::nullopt;
  return count;
}

static CommandOption timeLimitOption(std::string name, std::string help,
                                     SolveArguments &arguments) {
  return parsedOption(std::move(name), "DURATION", std::move(help),
                      arguments.timeLimit, parseDuration,
                      "a duration like 2s, 500ms or 1m30s");
}

/// The options that let a script for MiniMalloc run unchanged.
static std::vector<CommandOption> miniMallocOptions(SolveArguments &arguments) {
  auto ignore = [](std::string_view) { return true; };
  std::vector<CommandOption> options = {
      textOption("--input", "FILE", "", arguments.input),
      textOption("--output", "FILE", "", arguments.output),
      timeLimitOption("--timeout", "", arguments),
      switchOption("--validate", "", arguments.validates),
      switchOption("--minimize_capacity", "", arguments.minimizes),
      switchOption("--print_solution", "", arguments.wantsPicture),
      {"--preordering_heuristics", "LIST", "", ignore}};
  for (const char *tuningSwitch :
       {"--canonical_only", "--check_dominance", "--dynamic_decomposition",
        "--dynamic_ordering", "--hatless_pruning", "--monotonic_floor",
        "--section_inference", "--static_preordering", "--unallocated_floor"})
    options.push_back({tuningSwitch, "", "", ignore});
  return options;
}

terminal::CommandSyntax solveSyntax(SolveArguments &arguments) {
  OptionTable table{
      {textOption("-o", "FILE", "write the solved CSV (standard output)",
                  arguments.output),
       terminal::capacityOption(
           "stop at the first packing that fits: 4096, 64KiB, 1.5MB",
           arguments.capacity),
       timeLimitOption(
           "--time-limit",
           "search this long: 2s, 500ms, 1m30s or inf. Without it,\n"
           "a capacity is searched until it is decided, and the\n"
           "least height for a few seconds' worth of steps",
           arguments),
       parsedOption("--threads", "N", "how many threads may search (all cores)",
                    arguments.threads, parseThreadCount, "a positive number"),
       textOption("--json", "FILE", "write the result as JSON", arguments.json),
       textOption("--report", "FILE.html", "draw the packing, as one web page",
                  arguments.report)},
      /*takesAbseilSpellings=*/true};
  table.add(miniMallocOptions(arguments));
  return {"solve", "IN.csv [-o OUT.csv] [OPTION]...", solvePurpose,
          solveEpilogue, std::move(table)};
}

} // namespace berth::solver
