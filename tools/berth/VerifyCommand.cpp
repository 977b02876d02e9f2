// `berth verify` on a solved CSV, and how that is told from an MLIR program: by
// its name, by `--capacity`, or else by its header.

#include "Commands.h"
#include "CsvInput.h"
#include "Solver/Validate.h"
#include "Support/Quantities.h"
#include "Terminal/Messages.h"
#include "Terminal/VerifyArguments.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <unistd.h>

namespace berth::solver {

using terminal::ExitStatus;
using terminal::VerifyArguments;

static std::optional<Violation> checkCapacity(const CsvTable &table,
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

/// Checks the input as CSV. `bytes` are its own, if they have been read.
static ExitStatus verifyCsv(const VerifyArguments &arguments,
                            std::optional<std::string> bytes) {
  if (arguments.allowsUnregistered)
    return terminal::reportWrongUsage(
        "verify", "'--allow-unregistered-dialect' is for a program, not CSV");
  if (!bytes)
    bytes = readBytes(arguments.input);
  if (!bytes)
    return ExitStatus::BadInput;
  std::optional<CsvTable> table =
      parseTable(arguments.input, std::move(*bytes), OffsetColumn::Required);
  if (!table)
    return ExitStatus::BadInput;

  Solution solution;
  for (const Buffer &buffer : table->problem.buffers)
    solution.offsets.push_back(*buffer.pin);
  auto violation = checkAndMeasure(table->problem, solution, table->ids);
  if (!violation && arguments.capacity)
    violation = checkCapacity(*table, *arguments.capacity);
  if (violation) {
    reportViolation(arguments.input, *table, *violation);
    return ExitStatus::BadInput;
  }
  std::fprintf(stderr,
               "checked %s: none overlaps another or is misaligned; height %s, "
               "max load %s\n",
               countText(table->ids.size(), "buffer").c_str(),
               countText(solution.height, "byte").c_str(),
               numberText(solution.maxLoad).c_str());
  return ExitStatus::Done;
}

static bool putOnStandardInput(const std::string &bytes) {
  std::FILE *copy = std::tmpfile();
  return copy &&
         std::fwrite(bytes.data(), 1, bytes.size(), copy) == bytes.size() &&
         std::fflush(copy) == 0 && dup2(fileno(copy), STDIN_FILENO) >= 0 &&
         lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

std::optional<ExitStatus> verifyCommand(std::span<std::string> words) {
  VerifyArguments arguments;
  if (std::optional<ExitStatus> status =
          parseCommandLine(verifySyntax(arguments), words, arguments.input))
    return status;
  const std::string &file = arguments.input;
  std::string extension = std::filesystem::path(file).extension();
  if (arguments.capacity || extension == ".csv" || extension == ".tsv" ||
      extension == ".CSV")
    return verifyCsv(arguments, std::nullopt);
  if (extension == ".mlir" || extension == ".mlirbc")
    return std::nullopt;

  constexpr size_t enoughForHeader = 1 << 16;
  std::error_code error;
  bool isPipe = file == "-" || !std::filesystem::is_regular_file(file, error);
  std::optional<std::string> bytes =
      readBytes(file, isPipe ? SIZE_MAX : enoughForHeader);
  if (!bytes)
    return ExitStatus::BadInput;
  if (looksLikeCsv(bytes->substr(0, enoughForHeader)))
    return verifyCsv(arguments, isPipe ? std::move(bytes) : std::nullopt);
  if (!isPipe)
    return std::nullopt;
  if (!putOnStandardInput(*bytes)) {
    terminal::printError("cannot copy this to a temporary file",
                         terminal::inputName(file));
    return ExitStatus::BadInput;
  }
  std::ranges::replace(words, file, "-");
  return std::nullopt;
}

} // namespace berth::solver
