// `mlir-opt`, with Berth's passes.

#include "DebugTypes.h"
#include "Driver/ByteOrderMark.h"
#include "Terminal/Installation.h"
#include "Terminal/Messages.h"
#include "Terminal/Paths.h"
#include "Terminal/StagedFiles.h"
#include "berth/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"

/// Adds `--debug-only`, unless LLVM was built with assertions and has it.
static void addDebugOnlyOption() {
  if (llvm::cl::getRegisteredOptions().contains("debug-only"))
    return;
  static llvm::cl::opt<std::string> option(
      "debug-only", llvm::cl::desc("Trace the decisions of these debug types"),
      llvm::cl::value_desc("type,..."),
      llvm::cl::callback(
          [](const std::string &list) { berth::enableDebugTypes(list); }));
}

/// Does what upstream's `MlirOptMain` does, but the input may have a byte order
/// mark, and a failure leaves the output file as it was.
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
  if (!source) {
    llvm::errs() << problem << "\n";
    return mlir::failure();
  }
  mlir::LogicalResult result = mlir::success();
  berth::terminal::StagedFiles files;
  std::error_code error = files.stage(output, [&](int descriptor) {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
    result = mlir::MlirOptMain(out, berth::dropByteOrderMark(std::move(source)),
                               registry, config);
    out.flush();
    std::error_code written = out.error();
    out.clear_error();
    return written;
  });
  if (!error && succeeded(result))
    error = files.commit(output);
  if (error)
    llvm::errs() << "cannot write '" << output << "': " << error.message()
                 << "\n";
  return mlir::success(!error && succeeded(result));
}

int main(int argc, char **argv) {
  berth::terminal::reserveStandardStreams();
  llvm::errs().enable_colors(berth::terminal::wantsColour());
  llvm::cl::AddExtraVersionPrinter([](llvm::raw_ostream &out) {
    out << berth::terminal::versionText() << "\n";
  });
  addDebugOnlyOption();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  berth::registerDialects(registry);
  mlir::registerAllPasses();
  berth::registerPasses();
  return mlir::asMainReturnCode(run(argc, argv, registry));
}
