#include "Terminal/Paths.h"

#include <charconv>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace berth::terminal {
namespace {

/// What tells one file from all others.
struct FileIdentity {
  dev_t device = 0;
  ino_t inode = 0;
  /// For a file that does not exist yet: its name in the folder with that
  /// inode.
  std::string name;
  /// Whether writing it loses or spoils what it holds, unlike a pipe.
  bool isStored = true;

  bool operator==(const FileIdentity &) const = default;
};

FileIdentity identityOf(const struct stat &status) {
  return {status.st_dev, status.st_ino, "",
          S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)};
}

std::optional<FileIdentity> identityOf(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0)
    return std::nullopt;
  return identityOf(status);
}

/// The identity of `file`, or none if both it and its folder are missing.
std::optional<FileIdentity> identityOf(const fs::path &file) {
  struct stat status{};
  if (stat(file.c_str(), &status) == 0)
    return identityOf(status);
  if (stat((file.parent_path() / ".").c_str(), &status) != 0)
    return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino, file.filename()};
}

std::optional<FileIdentity> identityOf(const OutputDestination &destination) {
  return destination.descriptor ? identityOf(*destination.descriptor)
                                : identityOf(destination.path);
}

/// The number in a path such as /dev/fd/3.
std::optional<int> descriptorNamed(const fs::path &file) {
  std::string name = file.filename();
  int number = 0;
  auto [end, problem] =
      std::from_chars(name.data(), name.data() + name.size(), number);
  if (problem != std::errc() || *end)
    return std::nullopt;
  std::error_code error;
  for (const char *own : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"})
    if (fs::equivalent(file.parent_path() / ".", own, error))
      return number;
  return std::nullopt;
}

/// Whether just one of the two is standard error. That often shares a terminal
/// or a pipe with standard output, and asking for both is no mistake.
bool areTwoStreams(const OutputDestination &a, const OutputDestination &b) {
  return a.descriptor && b.descriptor &&
         (a.descriptor == STDERR_FILENO) != (b.descriptor == STDERR_FILENO);
}

} // namespace

void reserveStandardStreams() {
  // `open` returns the lowest free number, which is the closed stream's.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
}

OutputDestination destinationOf(const std::string &path) {
  if (path == "-")
    return {STDOUT_FILENO, path};
  // Opening a path with more links than this fails.
  constexpr int maxLinks = 40;
  fs::path file = path;
  std::error_code error;
  for (int links = 0; links <= maxLinks; ++links) {
    if (std::optional<int> descriptor = descriptorNamed(file))
      return {descriptor, file};
    fs::path target = fs::read_symlink(file, error);
    if (error)
      break;
    file = file.parent_path() / target;
  }
  // A file that a stream appends to keeps its lines under any name.
  if (std::optional<FileIdentity> identity = identityOf(file))
    for (int stream : {STDOUT_FILENO, STDERR_FILENO})
      if (identity->isStored && identity == identityOf(stream) &&
          (fcntl(stream, F_GETFL) & O_APPEND))
        return {stream, file};
  return {std::nullopt, file};
}

namespace {

struct ResolvedOutput {
  std::string quotedPath;
  OutputDestination destination;
  FileIdentity identity;
};

bool areOneFile(const ResolvedOutput &a, const ResolvedOutput &b) {
  if (a.identity != b.identity || areTwoStreams(a.destination, b.destination))
    return false;
  // Two outputs for one stream are a mistake, even if it leads to /dev/null.
  bool areOneStream = a.destination.descriptor &&
                      a.destination.descriptor == b.destination.descriptor;
  return areOneStream || a.identity != identityOf("/dev/null");
}

/// Returns a message if `output` is a stored file that the command also reads
/// or prints to. `replaceable` is the input that it may replace, or null.
std::optional<std::string> findSpoiled(const ResolvedOutput &output,
                                       const FileUse &use,
                                       const std::string *replaceable) {
  if (!output.identity.isStored)
    return std::nullopt;
  bool isOpenAlready = output.destination.descriptor.has_value();
  if (use.prints && !isOpenAlready &&
      output.identity == identityOf(STDOUT_FILENO))
    return "two outputs go to " + output.quotedPath +
           ", which is also standard output";
  bool exists = output.identity.name.empty();
  for (const std::string &input : use.inputs) {
    if (!exists || (&input == replaceable && !isOpenAlready))
      continue;
    if (output.identity ==
        (input == "-" ? identityOf(STDIN_FILENO) : identityOf(input)))
      return "writing to " + output.quotedPath + " would spoil " +
             (input == "-" ? "standard input" : "the input '" + input + "'");
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> findClash(const FileUse &use) {
  std::vector<ResolvedOutput> earlier;
  for (const std::string &path : use.outputs) {
    if (path.empty())
      continue;
    OutputDestination destination = destinationOf(path);
    std::optional<FileIdentity> identity = identityOf(destination);
    if (!identity)
      continue;
    ResolvedOutput output{"'" + path + "'", destination, *identity};
    for (const ResolvedOutput &other : earlier)
      if (areOneFile(output, other))
        return "two outputs go to " + output.quotedPath +
               (other.quotedPath == output.quotedPath
                    ? ""
                    : ", which is also " + other.quotedPath);
    bool mayRewrite = use.mayRewrite && &path == &use.outputs.front();
    if (std::optional<std::string> spoiled =
            findSpoiled(output, use, mayRewrite ? use.inputs.data() : nullptr))
      return spoiled;
    earlier.push_back(std::move(output));
  }
  return std::nullopt;
}

} // namespace berth::terminal
