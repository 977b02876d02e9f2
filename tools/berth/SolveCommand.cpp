// `berth solve`: read, search until something says stop, write, and sum up.

#include "Commands.h"
#include "CsvInput.h"
#include "SolutionReports.h"
#include "SolveArguments.h"
#include "Support/Quantities.h"
#include "Terminal/Messages.h"
#include "Terminal/OutputFiles.h"
#include "Terminal/Paths.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace berth::solver {
namespace {

using std::chrono::steady_clock;
using terminal::ExitStatus;
using terminal::OutputFiles;
using namespace std::chrono_literals;

/// The work to spend on the least height if there is no time limit. Someone who
/// runs the solver by itself will wait longer for it than a compiler can.
constexpr Work defaultBudget = 1'000'000'000;

std::atomic<bool> interrupted = false;

void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A file that grows too large is then an error like any other.
  std::signal(SIGXFSZ, SIG_IGN);
}

/// One line on a terminal, rewritten as the search goes and erased at its end.
class ProgressLine {
public:
  explicit ProgressLine(steady_clock::time_point start)
      : start(start), shown(start) {}
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() {
    if (shown != start)
      std::fputs("\r\33[K", stderr);
  }

  void show(Bytes height, Bytes lowerBound) {
    if (steady_clock::now() - shown < 100ms)
      return;
    shown = steady_clock::now();
    std::fprintf(stderr, "\r%.1f s: height %s, at least %s\33[K",
                 std::chrono::duration<double>(shown - start).count(),
                 numberText(height).c_str(), numberText(lowerBound).c_str());
  }

private:
  steady_clock::time_point start, shown;
};

Solution search(const Problem &problem, const SolveArguments &arguments,
                steady_clock::time_point start) {
  // Winding up and writing take time in proportion to what reading took, so
  // the time limit keeps this many halves of that for them.
  int halves = 3 + 2 * arguments.validates + 4 * !arguments.json.empty() +
               6 * !arguments.report.empty();
  steady_clock::duration reserve = (steady_clock::now() - start) * halves / 2;
  ProgressLine line(start);
  auto solveFor = [&](std::optional<Bytes> capacity) {
    Options options{.capacity = capacity,
                    .threads = arguments.threads.value_or(0),
                    .budget = capacity || arguments.timeLimit
                                  ? std::numeric_limits<Work>::max()
                                  : defaultBudget,
                    .stop = &interrupted};
    if (arguments.timeLimit)
      options.timeLimit =
          *arguments.timeLimit - reserve - (steady_clock::now() - start);
    if (isatty(STDERR_FILENO))
      options.onProgress = std::bind_front(&ProgressLine::show, &line);
    return solve(problem, options);
  };

  Solution first = solveFor(arguments.capacity);
  if (!arguments.minimizes || !arguments.capacity || first.proven ||
      first.height > *arguments.capacity)
    return first;
  Solution second = solveFor(std::nullopt);
  Solution &best = second.height <= first.height ? second : first;
  best.lowerBound = std::max(first.lowerBound, second.lowerBound);
  best.proven = best.height == best.lowerBound;
  return std::move(best);
}

/// Prints the height. Without `fits`, the error that follows says what is
/// proven.
void printSummary(const CsvTable &table, const Solution &solution, bool fits) {
  std::string text = countText(table.ids.size(), "buffer") + ": height " +
                     countText(solution.height, "byte") + ", max load " +
                     numberText(solution.maxLoad);
  if (fits && solution.proven)
    text += "; proven the least";
  else if (fits)
    text += "; not proven: the least is at least " +
            numberText(solution.lowerBound);
  std::fprintf(stderr, "%s%s\n", interrupted ? "interrupted; " : "",
               text.c_str());
}

std::string explainMisfit(const Solution &solution, Bytes capacity) {
  std::string text = "does not fit in " + countText(capacity, "byte");
  if (solution.lowerBound > capacity)
    return text + " (proven): it needs at least " +
           numberText(solution.lowerBound);
  return text + " so far (not proven): the lowest packing found needs " +
         numberText(solution.height) + "; try a longer --time-limit";
}

/// Writes the output files. A packing above the capacity is written as CSV only
/// if Ctrl-C asked for it.
bool writeResults(const CsvTable &table, const Solution &solution,
                  const SolveArguments &arguments, bool fits) {
  auto json = [&](std::ostream &out) {
    writeJson(table, terminal::inputName(arguments.input), solution,
              arguments.capacity, out);
  };
  auto html = [&](std::ostream &out) {
    writeHtml(table, terminal::inputName(arguments.input), solution,
              arguments.capacity, out);
  };
  auto csv = [&](std::ostream &out) { writeCsv(table, solution.offsets, out); };
  OutputFiles files;
  return files.write(arguments.json, json) &&
         files.write(arguments.report, html) &&
         (!(fits || interrupted) || files.write(arguments.output, csv)) &&
         files.commit();
}

ExitStatus solveTable(const CsvTable &table, const SolveArguments &arguments,
                      steady_clock::time_point start) {
  if (auto clash = checkProblem(table.problem, table.ids)) {
    clash->message = "does not fit at any height (proven), since both are "
                     "pinned: " +
                     clash->message;
    reportViolation(arguments.input, table, *clash);
    return ExitStatus::DoesNotFit;
  }
  Solution solution = search(table.problem, arguments, start);
  bool fits = solution.height <= arguments.capacity.value_or(solution.height);
  if (arguments.validates && fits) {
    if (auto violation = validate(table.problem, solution, table.ids)) {
      reportViolation(arguments.input, table, *violation);
      return ExitStatus::BadInput;
    }
    std::fputs("validation: PASS\n", stderr);
  }
  if (!writeResults(table, solution, arguments, fits))
    return ExitStatus::BadInput;
  printSummary(table, solution, fits);
  if (fits)
    return ExitStatus::Done;
  terminal::printError(explainMisfit(solution, *arguments.capacity),
                       terminal::inputName(arguments.input));
  return ExitStatus::DoesNotFit;
}

} // namespace

ExitStatus solveCommand(std::span<const std::string> words) {
  SolveArguments arguments;
  if (std::optional<ExitStatus> status =
          parseCommandLine(solveSyntax(arguments), words, arguments.input))
    return *status;
  std::vector<std::string> outputs = {arguments.output, arguments.json,
                                      arguments.report};
  if (auto clash = terminal::findClash({{arguments.input}, outputs}))
    return terminal::reportWrongUsage("solve", *clash);
  if (arguments.wantsPicture)
    printMessage(terminal::MessageKind::Warning,
                 "'--print_solution' draws nothing here");

  std::optional<std::string> bytes = readBytes(arguments.input);
  if (!bytes)
    return ExitStatus::BadInput;
  // The wait for a pipe is not the solver's time.
  steady_clock::time_point start = steady_clock::now();
  catchInterrupts();
  std::optional<CsvTable> table =
      parseTable(arguments.input, std::move(*bytes), OffsetColumn::Optional);
  if (!table || !std::ranges::all_of(outputs, OutputFiles::probe))
    return ExitStatus::BadInput;
  return solveTable(*table, arguments, start);
}

} // namespace berth::solver
