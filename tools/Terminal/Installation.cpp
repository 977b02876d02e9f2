#include "Terminal/Installation.h"

#include <filesystem>

namespace berth::terminal {

namespace fs = std::filesystem;

std::string programFolder() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error).parent_path();
}

std::string manualPage(const std::string &page) {
  fs::path programs = programFolder();
  std::error_code error;
  fs::path docs = fs::canonical(programs / BERTH_DOCS_FROM_BIN, error);
  if (programs.empty() || error)
    return "docs/" + page + " in Berth's source";
  return docs / page;
}

std::string versionText() { return "berth " BERTH_VERSION; }

} // namespace berth::terminal
