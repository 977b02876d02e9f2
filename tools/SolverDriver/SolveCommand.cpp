// `berth solve`: read, search until something says stop, write, and sum up.

#include "SolverDriver/Arguments.h"
#include "SolverDriver/Commands.h"
#include "SolverDriver/Files.h"
#include "SolverDriver/Html.h"
#include "SolverDriver/Json.h"
#include "Support/Quantities.h"
#include "Terminal/Label.h"

#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace berth::solver {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// For the least height with no time limit. Someone who runs the solver by
/// itself will wait longer for it than a compiler can.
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
  explicit ProgressLine(Clock::time_point start) : start(start), shown(start) {}
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() {
    if (shown != start)
      std::fputs("\r\33[K", stderr);
  }

  void show(Bytes height, Bytes lowerBound) {
    if (Clock::now() - shown < 100ms)
      return;
    shown = Clock::now();
    std::fprintf(stderr, "\r%.1f s: height %s, at least %s\33[K",
                 std::chrono::duration<double>(shown - start).count(),
                 numberText(height).c_str(), numberText(lowerBound).c_str());
  }

private:
  Clock::time_point start, shown;
};

Solution search(const Problem &problem, const Arguments &arguments,
                Clock::time_point start) {
  // Winding up and writing take time in proportion to what reading took.
  int halves = 3 + 2 * arguments.validate + 4 * !arguments.json.empty() +
               6 * !arguments.report.empty();
  Clock::duration reserve = (Clock::now() - start) * halves / 2;
  ProgressLine line(start);
  auto solveFor = [&](std::optional<Bytes> capacity) {
    Options options{.capacity = capacity,
                    .threads = arguments.threads,
                    .budget = capacity || arguments.timeLimit
                                  ? std::numeric_limits<Work>::max()
                                  : defaultBudget,
                    .stop = &interrupted};
    if (arguments.timeLimit)
      options.timeLimit =
          *arguments.timeLimit - reserve - (Clock::now() - start);
    if (isatty(STDERR_FILENO))
      options.onProgress = std::bind_front(&ProgressLine::show, &line);
    return solve(problem, options);
  };

  Solution first = solveFor(arguments.capacity);
  if (!arguments.minimize || !arguments.capacity || first.proven ||
      first.height > *arguments.capacity)
    return first;
  Solution second = solveFor(std::nullopt);
  Solution &best = second.height <= first.height ? second : first;
  best.lowerBound = std::max(first.lowerBound, second.lowerBound);
  best.proven = best.height == best.lowerBound;
  return std::move(best);
}

/// If it does not fit, the error that follows says what is proven.
void printSummary(const Table &table, const Solution &solution, bool fits) {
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

/// A packing above the capacity is written as CSV only if Ctrl-C asked for it.
bool writeResults(const Table &table, const Solution &solution,
                  const Arguments &arguments, bool fits) {
  auto json = [&](std::ostream &out) {
    writeJson(table, nameInput(arguments.input), solution, arguments.capacity,
              out);
  };
  auto html = [&](std::ostream &out) {
    writeHtml(table, nameInput(arguments.input), solution, arguments.capacity,
              out);
  };
  auto csv = [&](std::ostream &out) { writeCsv(table, solution.offsets, out); };
  OutputFiles files;
  return (arguments.json.empty() || files.write(arguments.json, json)) &&
         (arguments.report.empty() || files.write(arguments.report, html)) &&
         (!(fits || interrupted) || files.write(arguments.output, csv)) &&
         files.commit();
}

ExitStatus solveTable(const Table &table, const Arguments &arguments,
                      Clock::time_point start) {
  if (auto clash = checkProblem(table.problem, table.ids)) {
    clash->message = "does not fit at any height (proven), since both are "
                     "pinned: " +
                     clash->message;
    reportViolation(arguments.input, table, *clash);
    return DoesNotFit;
  }
  Solution solution = search(table.problem, arguments, start);
  bool fits = solution.height <= arguments.capacity.value_or(solution.height);
  if (arguments.validate && fits) {
    if (auto violation = validate(table.problem, solution, table.ids)) {
      reportViolation(arguments.input, table, *violation);
      return BadInput;
    }
    std::fputs("validation: PASS\n", stderr);
  }
  if (!writeResults(table, solution, arguments, fits))
    return BadInput;
  printSummary(table, solution, fits);
  if (fits)
    return Done;
  reportError(nameInput(arguments.input),
              explainMisfit(solution, *arguments.capacity));
  return DoesNotFit;
}

} // namespace

ExitStatus solveCommand(std::span<char *> words) {
  std::optional<Arguments> arguments = parseArguments(Command::Solve, words);
  if (!arguments)
    return WrongUsage;
  if (arguments->help) {
    printHelp(Command::Solve);
    return Done;
  }
  if (arguments->picture)
    std::fprintf(stderr, "%s'--print_solution' draws nothing here\n",
                 terminal::label(terminal::Severity::Warning).c_str());

  std::optional<std::string> bytes = readBytes(arguments->input);
  if (!bytes)
    return BadInput;
  // The wait for a pipe is not the solver's time.
  Clock::time_point start = Clock::now();
  catchInterrupts();
  std::optional<Table> table =
      parseTable(arguments->input, std::move(*bytes), Offsets::Optional);
  if (!table || !OutputFiles::probe(arguments->output) ||
      (!arguments->json.empty() && !OutputFiles::probe(arguments->json)) ||
      (!arguments->report.empty() && !OutputFiles::probe(arguments->report)))
    return BadInput;
  return solveTable(*table, *arguments, start);
}

} // namespace berth::solver
