#include "Driver/Output.h"

#include "Report/Text.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace berth;

static LogicalResult writeLLVM(Workbench &workbench) {
  OwningOpRef<ModuleOp> copy = workbench.module().clone();
  FailureOr<Translation> translation = workbench.lower(*copy);
  if (failed(translation))
    return failure();
  auto elided = llvm::make_filter_range(
      translation->weights, [](const Weight &weight) { return !weight.bytes; });
  if (!elided.empty())
    emitWarning(elided.begin()->location)
        << "the output needs " << countText(llvm::range_size(elided), "symbol")
        << " for weights that the input elides, such as '"
        << elided.begin()->name << "'";
  return workbench.files.write(workbench.request.output, [&](raw_ostream &out) {
    printLLVM(*translation, out);
  });
}

static LogicalResult writeText(Workbench &workbench) {
  StringRef path = workbench.request.output;
  if (workbench.request.emit == EmitKind::LLVM)
    return writeLLVM(workbench);
  LogicalResult encoded = success();
  LogicalResult written = workbench.files.write(path, [&](raw_ostream &out) {
    if (path.ends_with(".mlirbc")) {
      encoded = writeBytecodeToFile(workbench.module(), out);
      return;
    }
    workbench.module()->print(out, OpPrintingFlags().assumeVerified());
    out << "\n";
  });
  return success(succeeded(encoded) && succeeded(written));
}

std::string berth::settleOutput(Request &) { return ""; }
LogicalResult berth::aimAtTarget(Workbench &) { return success(); }
FailureOr<std::string> berth::writeProgram(Workbench &workbench, const Plan &, const FunctionPlan *) {
  if (!workbench.request.output.empty() && failed(writeText(workbench)))
    return failure();
  return std::string();
}
