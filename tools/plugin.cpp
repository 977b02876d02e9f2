// Gives a stock `mlir-opt` Berth's passes, by `--load-pass-plugin`, and its
// dialects, by `--load-dialect-plugin`.

#include "berth/Passes.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Berth", BERTH_VERSION,
          berth::registerPasses};
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Berth", BERTH_VERSION,
          [](mlir::DialectRegistry *registry) {
            berth::registerDialects(*registry);
          }};
}
