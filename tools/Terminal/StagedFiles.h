// Files that are written whole or not at all.

#ifndef BERTH_TERMINAL_STAGEDFILES_H
#define BERTH_TERMINAL_STAGEDFILES_H

#include <functional>
#include <list>
#include <string>
#include <system_error>

namespace berth::terminal {

/// Each file is written beside its destination, and all move into place at the
/// end. Until then it has no name, if the file system allows that, so not even
/// a kill leaves it behind. A link stays a link, and a file keeps its
/// permissions.
class StagedFiles {
public:
  /// Ignores SIGXFSZ, so that a write past the limit on file size is an error.
  StagedFiles();
  StagedFiles(const StagedFiles &) = delete;
  StagedFiles &operator=(const StagedFiles &) = delete;
  ~StagedFiles();

  /// Writes the bytes of a file to a descriptor, which it leaves open.
  using DescriptorWriter = std::function<std::error_code(int descriptor)>;

  /// Writes the bytes for `path`, for `commit` to move there. A device, a pipe
  /// and an open file, such as "-" or /dev/stdout, are written at once.
  std::error_code stage(const std::string &path,
                        const DescriptorWriter &writer);
  /// The error that `stage` would return, without waiting for the reader of a
  /// pipe.
  static std::error_code probe(const std::string &path);
  /// Moves all files into place. On an error, sets `culprit` to a path that was
  /// staged.
  std::error_code commit(std::string &culprit);

private:
  struct StagedFile {
    std::string path, destination;
    /// The name beside the destination; empty while the file has none.
    std::string temporary;
    int descriptor = -1;
    unsigned mode = 0;
  };

  static std::error_code finish(StagedFile &file);

  std::list<StagedFile> files;
};

} // namespace berth::terminal

#endif // BERTH_TERMINAL_STAGEDFILES_H
