// `berth verify` on a solved CSV, and how that is told from an MLIR program: by
// its name, by `--capacity`, or else by its header.

#include "Solver/Validate.h"
#include "SolverDriver/Arguments.h"
#include "SolverDriver/Commands.h"
#include "SolverDriver/Files.h"
#include "Support/Quantities.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <unistd.h>

namespace berth::solver {

static std::optional<Violation> checkCapacity(const Table &table,
                                              Bytes capacity) {
  for (size_t i = 0; i < table.ids.size(); ++i) {
    const Buffer &buffer = table.problem.buffers[i];
    if (Bytes top = *buffer.pin + buffer.size; top > capacity)
      return Violation{{i},
                       "buffer '" + table.ids[i] + "' ends at byte " +
                           numberText(top) + ", above the capacity of " +
                           numberText(capacity)};
  }
  return std::nullopt;
}

/// `bytes` are the input's, if they have been read.
static ExitStatus verifyCsv(std::span<char *> words,
                            std::optional<std::string> bytes) {
  std::optional<Arguments> arguments = parseArguments(Command::Verify, words);
  if (!arguments)
    return WrongUsage;
  if (!bytes)
    bytes = readBytes(arguments->input);
  if (!bytes)
    return BadInput;
  std::optional<Table> table =
      parseTable(arguments->input, std::move(*bytes), Offsets::Required);
  if (!table)
    return BadInput;

  Solution solution;
  for (const Buffer &buffer : table->problem.buffers)
    solution.offsets.push_back(*buffer.pin);
  auto violation = checkAndMeasure(table->problem, solution, table->ids);
  if (!violation && arguments->capacity)
    violation = checkCapacity(*table, *arguments->capacity);
  if (violation) {
    reportViolation(arguments->input, *table, *violation);
    return BadInput;
  }
  std::fprintf(stderr,
               "checked %s: none overlaps another or is misaligned; height %s, "
               "max load %s\n",
               countText(table->ids.size(), "buffer").c_str(),
               countText(solution.height, "byte").c_str(),
               numberText(solution.maxLoad).c_str());
  return Done;
}

static bool putOnStandardInput(const std::string &bytes) {
  std::FILE *copy = std::tmpfile();
  return copy &&
         std::fwrite(bytes.data(), 1, bytes.size(), copy) == bytes.size() &&
         std::fflush(copy) == 0 && dup2(fileno(copy), STDIN_FILENO) >= 0 &&
         lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

static std::optional<ExitStatus> verifyIfCsv(std::span<char *> words,
                                             char *&file) {
  std::string extension = std::filesystem::path(file).extension();
  if (extension == ".csv" || extension == ".tsv" || extension == ".CSV")
    return verifyCsv(words, std::nullopt);
  if (extension == ".mlir" || extension == ".mlirbc")
    return std::nullopt;

  constexpr size_t enoughForHeader = 1 << 16;
  std::error_code error;
  bool isPipe = std::string_view(file) == "-" ||
                !std::filesystem::is_regular_file(file, error);
  std::optional<std::string> bytes =
      readBytes(file, isPipe ? SIZE_MAX : enoughForHeader);
  if (!bytes)
    return BadInput;
  if (looksLikeCsv(bytes->substr(0, enoughForHeader)))
    return verifyCsv(words, isPipe ? std::move(bytes) : std::nullopt);
  if (!isPipe)
    return std::nullopt;
  if (!putOnStandardInput(*bytes)) {
    reportError(nameInput(file), "cannot copy this to a temporary file");
    return BadInput;
  }
  static char standardInput[] = "-";
  file = standardInput;
  return std::nullopt;
}

std::optional<ExitStatus> verifyCommand(std::span<char *> words) {
  auto has = [&](std::string_view flag) {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return word.substr(0, word.find('=')) == flag;
    });
  };
  if (has("--help") || has("-h")) {
    // The help for programs follows it.
    printHelp(Command::Verify);
    return std::nullopt;
  }
  if (has("--capacity") || has("-capacity"))
    return verifyCsv(words, std::nullopt);
  auto file = std::ranges::find_if(words, [](std::string_view word) {
    return word == "-" || !word.starts_with('-');
  });
  return file == words.end() ? std::nullopt : verifyIfCsv(words, *file);
}

} // namespace berth::solver
