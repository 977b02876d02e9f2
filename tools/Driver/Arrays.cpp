#include "Driver/Arrays.h"

#include "Driver/Diagnostics.h"
#include "Report/Text.h"
#include "Run/Npy.h"
#include "Run/Seeded.h"

using namespace mlir;
using namespace berth;

constexpr int64_t maxPreviewed = 6;

/// The results or, if there are none, the memref arguments, by their numbers.
static SmallVector<size_t> outputsOf(const Signature &signature) {
  SmallVector<size_t> numbers =
      llvm::to_vector(llvm::seq(signature.results.size()));
  if (signature.results.empty())
    for (auto [number, port] : llvm::enumerate(signature.arguments))
      if (!port.isScalar)
        numbers.push_back(number);
  return numbers;
}

static FailureOr<Array> readInput(MLIRContext *context, StringRef path,
                                  const Port &port, size_t number) {
  Location location = fileLocation(context, path);
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return emitError(location)
           << "cannot read this file: " << file.getError().message()
           << "; check the path";
  llvm::Expected<Array> array = readNpy((*file)->getBuffer());
  if (!array)
    return emitError(location) << llvm::toString(array.takeError());
  if (port.accepts(*array))
    return std::move(*array);

  Array retyped{port.element, array->shape, {}};
  return emitError(location)
         << "this is " << array->typeText() << ", but argument " << number
         << " is " << port.type << "; "
         << (port.accepts(retyped)
                 ? "convert it with astype('" + port.element.name() + "')"
                 : "give an array of that shape, and the files in the order "
                   "of the arguments");
}

FailureOr<std::vector<Array>> berth::gatherInputs(Workbench &workbench,
                                                  FunctionOpInterface entry,
                                                  const Signature &signature) {
  const Request &request = workbench.request;
  auto checkCount = [&](size_t given, size_t wanted, StringRef noun,
                        StringRef flag) -> LogicalResult {
    if (!given || given == wanted)
      return success();
    return emitError(entry.getLoc())
           << "'" << entry.getName() << "' has " << countText(wanted, noun)
           << ", but " << flag << " is given " << countText(given, "time")
           << "; give it once for each, or not at all";
  };
  if (failed(checkCount(request.inputs.size(), signature.arguments.size(),
                        "argument", "--input")) ||
      failed(checkCount(request.outputs.size(), outputsOf(signature).size(),
                        "output", "--output")))
    return failure();

  std::vector<Array> inputs;
  for (auto [number, port] : llvm::enumerate(signature.arguments)) {
    std::optional<Array> input;
    if (!request.inputs.empty())
      input =
          readInput(&workbench.context, request.inputs[number], port, number);
    else
      input = seededInput(port.element, port.shape, port.isScalar, number);
    if (!input && request.inputs.empty())
      emitError(entry.getLoc())
          << "argument " << number << " is too large to make";
    if (!input)
      return failure();
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

LogicalResult berth::deliverOutputs(Workbench &workbench,
                                    const Signature &signature,
                                    const Execution &execution) {
  bool areResults = !signature.results.empty();
  ArrayRef<std::string> paths = workbench.request.outputs;
  for (auto [index, number] : llvm::enumerate(outputsOf(signature))) {
    const Array &array =
        areResults ? execution.results[number] : execution.arguments[number];
    if (areResults && signature.results[number].isScalar) {
      if (failed(workbench.files.write(
              "-", [&](raw_ostream &out) { out << array.textAt(0) << "\n"; })))
        return failure();
    } else if (paths.empty()) {
      llvm::errs() << (areResults ? "result " : "argument ") << number << ": "
                   << array.typeText() << " =";
      for (int64_t i = 0; i < std::min(array.size(), maxPreviewed); ++i)
        llvm::errs() << " " << array.textAt(i);
      llvm::errs() << (array.size() > maxPreviewed ? " ...\n" : "\n");
    }
    if (!paths.empty() &&
        failed(workbench.files.write(
            paths[index], [&](raw_ostream &out) { writeNpy(array, out); })))
      return failure();
  }
  return success();
}
