// `mlir-opt`, with Berth's passes.

#include "Boundary/ByteOrderMark.h"
#include "Terminal/Label.h"
#include "Terminal/Paths.h"
#include "berth/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

/// As upstream's `MlirOptMain`, but the input may have a byte order mark.
static mlir::LogicalResult run(int argc, char **argv,
                               mlir::DialectRegistry &registry) {
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "Berth's pass driver\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses() ||
      (input == "-" && llvm::sys::Process::StandardInIsUserInput()))
    return mlir::MlirOptMain(argc, argv, input, output, registry);

  llvm::InitLLVM handlers(argc, argv);
  std::string problem;
  auto source = mlir::openInputFile(input, &problem);
  auto file = source ? mlir::openOutputFile(output, &problem) : nullptr;
  if (!file) {
    llvm::errs() << problem << "\n";
    return mlir::failure();
  }
  if (failed(mlir::MlirOptMain(file->os(),
                               berth::dropByteOrderMark(std::move(source)),
                               registry, config)))
    return mlir::failure();
  file->keep();
  return mlir::success();
}

int main(int argc, char **argv) {
  berth::terminal::reserveStandardStreams();
  llvm::errs().enable_colors(berth::terminal::wantsColour());
  llvm::cl::AddExtraVersionPrinter(
      [](llvm::raw_ostream &out) { out << "berth " BERTH_VERSION "\n"; });
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  berth::registerDialects(registry);
  mlir::registerAllPasses();
  berth::registerPasses();
  return mlir::asMainReturnCode(run(argc, argv, registry));
}
