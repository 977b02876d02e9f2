// What the paths of a command line stand for, however they are spelled.

#ifndef BERTH_TERMINAL_PATHS_H
#define BERTH_TERMINAL_PATHS_H

#include <optional>
#include <string>
#include <vector>

namespace berth::terminal {

/// Opens /dev/null in the place of each closed standard stream, so that no file
/// gets its number. Using standard input or output then still fails, and what
/// goes to standard error is dropped.
void reserveStandardStreams();

/// Where the bytes for an output path go.
struct OutputDestination {
  /// The open file that the path names, as "-" and /dev/fd/3 do.
  std::optional<int> descriptor;
  /// The path with its links followed. The file need not exist.
  std::string path;
};

/// Follows the links of `path`, up to a name for an open file.
OutputDestination destinationOf(const std::string &path);

/// The files that a command reads and writes. Empty paths are ignored.
struct FileUse {
  std::vector<std::string> inputs, outputs;
  /// Whether the first output may replace the first input.
  bool mayRewrite = false;
  /// Whether the command prints to standard output besides.
  bool prints = false;
};

/// Returns a message if an output would replace or spoil an input or another
/// output. Any number may go to /dev/null.
std::optional<std::string> findClash(const FileUse &use);

} // namespace berth::terminal

#endif // BERTH_TERMINAL_PATHS_H
