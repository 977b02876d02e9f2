#include "Terminal/StagedFiles.h"

#include "Terminal/Paths.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using namespace berth::terminal;
namespace fs = std::filesystem;

static std::error_code lastError() { return {errno, std::generic_category()}; }

static std::string pathOf(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

static fs::path folderOf(const fs::path &file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// Opens a file that has no name in `folder`. Returns a negative number if the
/// system has no such files.
static int openNameless([[maybe_unused]] const fs::path &folder) {
#ifdef O_TMPFILE
  int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  if (descriptor < 0 || access(pathOf(descriptor).c_str(), W_OK) == 0)
    return descriptor;
  close(descriptor);
#endif
  return -1;
}

StagedFiles::StagedFiles() { std::signal(SIGXFSZ, SIG_IGN); }

StagedFiles::~StagedFiles() {
  for (const StagedFile &file : files) {
    if (file.descriptor >= 0)
      close(file.descriptor);
    if (!file.temporary.empty())
      std::remove(file.temporary.c_str());
  }
}

/// Whether the command was started with `descriptor` open for writing. Those
/// that it opens itself are closed on exec.
static bool isInherited(int descriptor) {
  return fcntl(descriptor, F_GETFD) == 0 &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

std::error_code StagedFiles::probe(const std::string &path) {
  std::error_code ignored;
  if (!destinationOf(path).descriptor && fs::is_fifo(path, ignored))
    return access(path.c_str(), W_OK) == 0 ? std::error_code() : lastError();
  return StagedFiles().stage(path, [](int) { return std::error_code(); });
}

std::error_code StagedFiles::stage(const std::string &path,
                                   const DescriptorWriter &writer) {
  auto [opened, destination] = destinationOf(path);
  if (opened)
    return isInherited(*opened)
               ? writer(*opened)
               : std::make_error_code(std::errc::bad_file_descriptor);
  struct stat old{};
  bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT)
    return lastError();
  if (exists && !S_ISREG(old.st_mode)) {
    int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
      return lastError();
    std::error_code error = writer(descriptor);
    close(descriptor);
    return error;
  }

  mode_t mask = umask(0);
  umask(mask);
  StagedFile file{path, destination, "", openNameless(folderOf(destination)),
                  exists ? old.st_mode & 0777 : 0666 & ~mask};
  if (file.descriptor < 0) {
    file.temporary = folderOf(destination) / ".berth-XXXXXX";
    file.descriptor = mkostemp(file.temporary.data(), O_CLOEXEC);
  }
  if (file.descriptor < 0)
    return lastError();
  return writer(files.emplace_back(std::move(file)).descriptor);
}

/// Gives the file a name, and closes it.
std::error_code StagedFiles::finish(StagedFile &file) {
  // Some file systems have no permissions, which is no reason to fail.
  fchmod(file.descriptor, file.mode);
  for (int number = 0; file.temporary.empty(); ++number) {
    std::string name =
        folderOf(file.destination) /
        (".berth-" + std::to_string(getpid()) + "-" + std::to_string(number));
    if (linkat(AT_FDCWD, pathOf(file.descriptor).c_str(), AT_FDCWD,
               name.c_str(), AT_SYMLINK_FOLLOW) == 0)
      file.temporary = name;
    else if (errno != EEXIST)
      return lastError();
  }
  return close(std::exchange(file.descriptor, -1)) ? lastError()
                                                   : std::error_code();
}

std::error_code StagedFiles::commit(std::string &culprit) {
  // Whatever needs room on the disk comes before the first file is replaced.
  for (StagedFile &file : files) {
    culprit = file.path;
    if (std::error_code error = finish(file))
      return error;
  }
  for (; !files.empty(); files.pop_front()) {
    const StagedFile &file = files.front();
    culprit = file.path;
    if (std::rename(file.temporary.c_str(), file.destination.c_str()) != 0)
      return lastError();
  }
  return {};
}
