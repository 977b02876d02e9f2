#include "Terminal/OutputFiles.h"

#include "Terminal/Messages.h"

#include <cerrno>
#include <cstdio>
#include <ostream>
#include <unistd.h>

namespace berth::terminal {

/// Prints `error` if it is one, and returns whether it is none.
static bool checkWritten(const std::string &path, std::error_code error) {
  if (error)
    printError("cannot write this file: " + error.message(),
               path == "-" ? "<stdout>" : path);
  return !error;
}

namespace {
/// A stream buffer on a file descriptor, which the standard library lacks.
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
  return path.empty() || checkWritten(path, StagedFiles::probe(path));
}

bool OutputFiles::write(const std::string &path,
                        const std::function<void(std::ostream &)> &print) {
  if (path.empty())
    return true;
  return checkWritten(path, staged.stage(path, [&](int descriptor) {
    DescriptorBuffer buffer(descriptor);
    std::ostream out(&buffer);
    print(out);
    out.flush();
    return buffer.error;
  }));
}

bool OutputFiles::commit() {
  std::string culprit;
  std::error_code error = staged.commit(culprit);
  return checkWritten(culprit, error);
}

} // namespace berth::terminal
