// The part of the plugin that needs MLIR. Loader.cpp loads it.

#include "berth/Passes.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

static_assert(MLIR_PLUGIN_API_VERSION == 1, "Loader.cpp follows version 1");

extern "C" void berthRegisterPasses() { berth::registerPasses(); }

extern "C" void berthRegisterDialects(mlir::DialectRegistry *registry) {
  berth::registerDialects(*registry);
}
