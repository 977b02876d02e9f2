#include "SolverDriver/Files.h"

#include "Terminal/Label.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ostream>
#include <unistd.h>

namespace berth::solver {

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
static bool failToRead(const std::string &name) {
  reportError(name,
              std::string("cannot read this file: ") + std::strerror(errno));
  return false;
}

std::optional<std::string> readBytes(const std::string &path, size_t most) {
  std::FILE *file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  std::string bytes;
  char block[1 << 16];
  while (file && bytes.size() < most && !std::feof(file) && !std::ferror(file))
    bytes.append(block, std::fread(block, 1, sizeof block, file));
  bool read = (file && !std::ferror(file)) || failToRead(nameInput(path));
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

static bool isWritten(const std::string &path, std::error_code error) {
  if (error)
    reportError(path == "-" ? "<stdout>" : path,
                "cannot write this file: " + error.message());
  return !error;
}

namespace {
/// The standard library has no stream for a descriptor.
class DescriptorBuffer : public std::streambuf {
public:
  explicit DescriptorBuffer(int descriptor) : descriptor(descriptor) {
    setp(block, std::end(block));
  }

  std::error_code error;

private:
  int sync() override {
    for (const char *next = pbase(); next != pptr() && !error;) {
      ssize_t written = ::write(descriptor, next, pptr() - next);
      if (written < 0)
        error = {errno, std::generic_category()};
      else
        next += written;
    }
    setp(block, std::end(block));
    return error ? -1 : 0;
  }

  int overflow(int letter) override {
    return sync() ? EOF : letter == EOF ? 0 : sputc(char(letter));
  }

  int descriptor;
  char block[1 << 16];
};
} // namespace

bool OutputFiles::probe(const std::string &path) {
  return isWritten(path, terminal::StagedFiles::probe(path));
}

bool OutputFiles::write(const std::string &path, const Writer &writer) {
  return isWritten(path, staged.stage(path, [&](int descriptor) {
    DescriptorBuffer buffer(descriptor);
    std::ostream out(&buffer);
    writer(out);
    out.flush();
    return buffer.error;
  }));
}

bool OutputFiles::commit() {
  std::string culprit;
  std::error_code error = staged.commit(culprit);
  return isWritten(culprit, error);
}

} // namespace berth::solver
