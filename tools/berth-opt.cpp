// `mlir-opt`, with Berth's passes.

#include "Terminal/Label.h"
#include "berth/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"

int main(int argc, char **argv) {
  llvm::errs().enable_colors(berth::terminal::wantsColour());
  llvm::cl::AddExtraVersionPrinter(
      [](llvm::raw_ostream &out) { out << "berth " BERTH_VERSION "\n"; });
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  berth::registerDialects(registry);
  mlir::registerAllPasses();
  berth::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Berth's pass driver\n", registry));
}
