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
struct Identity {
  dev_t device = 0;
  ino_t inode = 0;
  /// For a file that does not exist yet: its name in the folder with that
  /// inode.
  std::string name;
  /// Whether writing it loses or spoils what it holds, unlike a pipe.
  bool isStored = true;

  bool operator==(const Identity &) const = default;
};

Identity identityOf(const struct stat &status) {
  return {status.st_dev, status.st_ino, "",
          S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)};
}

std::optional<Identity> identityOf(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0)
    return std::nullopt;
  return identityOf(status);
}

/// None if its folder is missing too.
std::optional<Identity> identityOf(const fs::path &file) {
  struct stat status{};
  if (stat(file.c_str(), &status) == 0)
    return identityOf(status);
  if (stat((file.parent_path() / ".").c_str(), &status) != 0)
    return std::nullopt;
  return Identity{status.st_dev, status.st_ino, file.filename()};
}

std::optional<Identity> identityOf(const Destination &destination) {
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

/// Standard error often shares a terminal or a pipe with standard output, and
/// asking for both is no mistake.
bool areTwoStreams(const Destination &a, const Destination &b) {
  return a.descriptor && b.descriptor &&
         (a.descriptor == STDERR_FILENO) != (b.descriptor == STDERR_FILENO);
}

} // namespace

void reserveStandardStreams() {
  // Each gets the lowest free number.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
}

Destination destinationOf(const std::string &path) {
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
  if (std::optional<Identity> identity = identityOf(file))
    for (int stream : {STDOUT_FILENO, STDERR_FILENO})
      if (identity->isStored && identity == identityOf(stream) &&
          (fcntl(stream, F_GETFL) & O_APPEND))
        return {stream, file};
  return {std::nullopt, file};
}

std::optional<std::string> findClash(const FileUse &use) {
  struct Output {
    std::string text;
    Destination destination;
    Identity identity;
  };
  std::vector<Output> earlier;
  for (const std::string &path : use.outputs) {
    if (path.empty())
      continue;
    Destination destination = destinationOf(path);
    std::optional<Identity> identity = identityOf(destination);
    if (!identity)
      continue;
    std::string text = "'" + path + "'";
    // Two for one stream are a mistake wherever that leads today.
    bool isDropped = identity == identityOf("/dev/null");
    for (const Output &other : earlier)
      if (other.identity == identity &&
          !areTwoStreams(other.destination, destination) &&
          (!isDropped ||
           (destination.descriptor &&
            destination.descriptor == other.destination.descriptor)))
        return "two outputs go to " + text +
               (other.text == text ? "" : ", which is also " + other.text);
    earlier.push_back({text, destination, *identity});
    if (!identity->isStored)
      continue;

    if (use.prints && !destination.descriptor &&
        identity == identityOf(STDOUT_FILENO))
      return "two outputs go to " + text + ", which is also standard output";
    for (const std::string &input : use.inputs) {
      bool isRewrite = use.mayRewrite && &path == &use.outputs.front() &&
                       &input == &use.inputs.front() && !destination.descriptor;
      if (!isRewrite && identity->name.empty() &&
          identity ==
              (input == "-" ? identityOf(STDIN_FILENO) : identityOf(input)))
        return "writing to " + text + " would spoil " +
               (input == "-" ? "standard input" : "the input '" + input + "'");
    }
  }
  return std::nullopt;
}

} // namespace berth::terminal
