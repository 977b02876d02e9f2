// Gives a stock `mlir-opt` Berth's passes, by `--load-pass-plugin`, and its
// dialects, by `--load-dialect-plugin`.
//
// Two copies of MLIR in one process crash as soon as the second is loaded,
// before any code of ours could run. So this library links no MLIR. It loads
// the one that does only if the tool runs on the very libMLIR that it needs.

#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace {

/// MLIR's `PassPluginLibraryInfo` and `DialectPluginLibraryInfo`, whose headers
/// need libLLVM.
struct PluginInfo {
  uint32_t apiVersion;
  const char *name, *version;
  void *registerWith;
};

/// `mlir::MLIRContext::~MLIRContext()`, which every copy of MLIR defines.
constexpr const char *landmark = "_ZN4mlir11MLIRContextD1Ev";

/// The program or library that `address` lies in.
Dl_info ownerOf(const void *address) {
  Dl_info owner{};
  dladdr(address, &owner);
  return owner;
}

/// Whether the MLIR that loads this plugin, from `caller`, is the library that
/// Berth was built for. That library's name has the major and the minor
/// version.
bool isOurMlir(const void *caller) {
  void *library = dlopen(BERTH_MLIR_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  void *ours = library ? dlsym(library, landmark) : nullptr;
  void *first = dlsym(RTLD_DEFAULT, landmark);
  return ours && (!first || first == ours) &&
         ownerOf(caller).dli_fbase == ownerOf(ours).dli_fbase;
}

PluginInfo refuse(const std::string &reason) {
  std::fprintf(stderr, "berth: error: %s\n", reason.c_str());
  // MLIR rejects a plugin with this version.
  return {0, "Berth", BERTH_VERSION, nullptr};
}

/// Loads the library with the passes, and points MLIR to its `function`.
PluginInfo load(const char *function, const void *caller) {
  if (!isOurMlir(caller))
    return refuse("this plugin needs a tool that runs on " BERTH_MLIR_LIBRARY
                  ", and this one has another version of MLIR or a copy of its "
                  "own; use berth-opt, or build Berth against the tool's MLIR "
                  "as a shared library");
  std::error_code error;
  std::filesystem::path file =
      std::filesystem::canonical(ownerOf(landmark).dli_fname, error)
          .replace_filename(BERTH_PLUGIN_PASSES);
  void *passes = dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  void *found = passes ? dlsym(passes, function) : nullptr;
  if (!found)
    return refuse(std::string("cannot load the rest of the plugin: ") +
                  dlerror());
  return {1, "Berth", BERTH_VERSION, found};
}

} // namespace

extern "C" PluginInfo mlirGetPassPluginInfo() {
  return load("berthRegisterPasses", __builtin_return_address(0));
}

extern "C" PluginInfo mlirGetDialectPluginInfo() {
  return load("berthRegisterDialects", __builtin_return_address(0));
}
