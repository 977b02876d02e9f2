// The compiler's driver does the same with LLVM's support library, which this
// layer must not link.

#include "SolverDriver/Files.h"

#include "Terminal/Label.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sys/stat.h>
#include <unistd.h>

namespace berth::solver {

namespace fs = std::filesystem;

std::string nameInput(const std::string &path) {
  return path == "-" ? "<stdin>" : path;
}

void reportError(const std::string &name, const std::string &message) {
  std::fprintf(stderr, "%s%s\n",
               terminal::label(terminal::Severity::Error, name).c_str(),
               message.c_str());
}

void reportViolation(const std::string &path, const Table &table,
                     const Violation &violation) {
  std::string rows;
  for (size_t buffer : violation.buffers)
    rows += (rows.empty() ? "row " : " and row ") +
            std::to_string(table.rows[buffer].number);
  reportError(nameInput(path),
              rows + (rows.empty() ? "" : ": ") + violation.message);
}

/// Reports `errno`, and returns false.
static bool fail(const std::string &name, const char *verb) {
  reportError(name, std::string("cannot ") + verb +
                        " this file: " + std::strerror(errno));
  return false;
}

std::optional<std::string> readBytes(const std::string &path, size_t most) {
  std::FILE *file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  std::string bytes;
  char block[1 << 16];
  while (file && bytes.size() < most && !std::feof(file) && !std::ferror(file))
    bytes.append(block, std::fread(block, 1, sizeof block, file));
  bool read = (file && !std::ferror(file)) || fail(nameInput(path), "read");
  if (file && file != stdin)
    std::fclose(file);
  return read ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<Table> parseTable(const std::string &path, std::string bytes,
                                Offsets offsets) {
  std::variant<Table, CsvError> result = readCsv(std::move(bytes), offsets);
  if (Table *table = std::get_if<Table>(&result))
    return std::move(*table);
  reportError(nameInput(path), std::get<CsvError>(result).toString());
  return std::nullopt;
}

OutputFiles::~OutputFiles() {
  for (const Staged &file : staged)
    std::remove(file.temporary.c_str());
}

static bool isStream(const std::string &path) {
  std::error_code error;
  return path == "-" || fs::is_other(fs::status(path, error));
}

/// Makes an empty temporary file. A link stays a link, and a file keeps its
/// permissions.
bool OutputFiles::stage(const std::string &path) {
  mode_t mask = umask(0);
  umask(mask);
  struct stat old{};
  bool exists = stat(path.c_str(), &old) == 0;
  if (exists && S_ISDIR(old.st_mode))
    errno = EISDIR;
  if (exists ? S_ISDIR(old.st_mode) || access(path.c_str(), W_OK) != 0
             : errno != ENOENT)
    return fail(path, "write");

  // `stat` has shown that the links end.
  std::error_code error;
  fs::path destination = path;
  while (fs::is_symlink(destination, error))
    destination =
        destination.parent_path() / fs::read_symlink(destination, error);
  std::string temporary = destination.parent_path() / ".berth-XXXXXX";
  int descriptor = mkstemp(temporary.data());
  if (descriptor < 0)
    return fail(path, "write");
  fchmod(descriptor, exists ? old.st_mode & 0777 : 0666 & ~mask);
  close(descriptor);
  staged.push_back({path, temporary, destination});
  return true;
}

bool OutputFiles::probe(const std::string &path) {
  return isStream(path) || OutputFiles().stage(path);
}

bool OutputFiles::write(const std::string &path, const Writer &writer) {
  if (path == "-") {
    writer(std::cout);
    return std::cout.flush() || fail("<stdout>", "write");
  }
  bool direct = isStream(path);
  if (!direct && !stage(path))
    return false;
  std::ofstream out(direct ? path : staged.back().temporary, std::ios::binary);
  if (out) {
    writer(out);
    out.close();
  }
  return out || fail(path, "write");
}

bool OutputFiles::commit() {
  for (; !staged.empty(); staged.pop_back()) {
    const Staged &file = staged.back();
    if (std::rename(file.temporary.c_str(), file.destination.c_str()) != 0)
      return fail(file.path, "write");
  }
  return true;
}

} // namespace berth::solver
