// The output files of a command, as streams.

#ifndef BERTH_TERMINAL_OUTPUTFILES_H
#define BERTH_TERMINAL_OUTPUTFILES_H

#include "Terminal/StagedFiles.h"

#include <iosfwd>

namespace berth::terminal {

/// Files that are written whole or not at all. An empty path stands for an
/// output that was not asked for. A function that returns false has printed an
/// error.
class OutputFiles {
public:
  /// Whether `path` could be written, to be asked before a long search.
  static bool probe(const std::string &path);

  /// Stages what `print` writes. Standard output, which is "-", and devices and
  /// pipes are written at once.
  bool write(const std::string &path,
             const std::function<void(std::ostream &)> &print);

  /// Moves all that is staged into place.
  bool commit();

private:
  StagedFiles staged;
};

} // namespace berth::terminal

#endif // BERTH_TERMINAL_OUTPUTFILES_H
