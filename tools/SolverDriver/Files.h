// Input, and output that is written whole or not at all. Whatever fails here
// prints its own error.

#ifndef BERTH_SOLVERDRIVER_FILES_H
#define BERTH_SOLVERDRIVER_FILES_H

#include "Csv/Csv.h"
#include "Terminal/StagedFiles.h"

namespace berth::solver {

/// What messages call an input; "-" is standard input.
std::string nameInput(const std::string &path);

/// Prints an error about a file.
void reportError(const std::string &name, const std::string &message);

/// Prints an error about the rows of the buffers at fault.
void reportViolation(const std::string &path, const Table &table,
                     const Violation &violation);

/// Stops after at least `most` bytes.
std::optional<std::string> readBytes(const std::string &path,
                                     size_t most = SIZE_MAX);

std::optional<Table> parseTable(const std::string &path, std::string bytes,
                                Offsets offsets);

class OutputFiles {
public:
  using Writer = std::function<void(std::ostream &)>;

  /// Finds out before a long search whether the file could be written.
  static bool probe(const std::string &path);

  /// Standard output, which is "-", and devices and pipes are written at once.
  bool write(const std::string &path, const Writer &writer);
  bool commit();

private:
  terminal::StagedFiles staged;
};

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_FILES_H
