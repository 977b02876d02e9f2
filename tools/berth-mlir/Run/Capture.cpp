#include "Run/Capture.h"

#include <cstdio>
#include <unistd.h>
#include <utility>

static std::FILE *captured = nullptr;
static int standardOutput = -1;

void berth::startCapture() {
  std::fflush(stdout);
  captured = std::tmpfile();
  if (!captured)
    return;
  standardOutput = dup(STDOUT_FILENO);
  dup2(fileno(captured), STDOUT_FILENO);
}

std::string berth::endCapture() {
  std::fflush(stdout);
  if (!captured)
    return "";
  dup2(standardOutput, STDOUT_FILENO);
  close(standardOutput);
  std::string text;
  char block[1 << 12];
  while (true) {
    ssize_t count =
        pread(fileno(captured), block, sizeof block, off_t(text.size()));
    if (count <= 0)
      break;
    text.append(block, count);
  }
  std::fclose(std::exchange(captured, nullptr));
  return text;
}

void berth::replayOutput(const std::string &text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}
