// Gives a stock `mlir-opt` Berth's passes, by `--load-pass-plugin`.

#include "berth/Passes.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Berth", BERTH_VERSION,
          berth::registerPasses};
}
