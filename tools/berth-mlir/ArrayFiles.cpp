#include "ArrayFiles.h"

#include "InputFiles.h"
#include "Run/Npy.h"
#include "Run/Seeded.h"
#include "Support/Quantities.h"
#include "llvm/Support/raw_os_ostream.h"

#include <ostream>

using namespace mlir;
using namespace berth;

constexpr int64_t maxPreviewedElements = 6;

/// The numbers of the results or, if there are none, of the memref arguments.
static SmallVector<size_t> outputsOf(const EntrySignature &signature) {
  SmallVector<size_t> numbers =
      llvm::to_vector(llvm::seq(signature.results.size()));
  if (signature.results.empty())
    for (auto [number, port] : llvm::enumerate(signature.arguments))
      if (!port.isScalar)
        numbers.push_back(number);
  return numbers;
}

/// Reads the array for argument `number` from the file at `path`.
static std::optional<HostArray>
readArgument(const std::string &path, const EntryPort &port, size_t number) {
  std::unique_ptr<llvm::MemoryBuffer> file = readFile(path);
  if (!file)
    return std::nullopt;
  Location location = FileLineColLoc::get(port.type.getContext(), path, 0, 0);
  llvm::Expected<HostArray> array = readNpy(file->getBuffer());
  if (!array) {
    emitError(location) << llvm::toString(array.takeError());
    return std::nullopt;
  }
  if (port.accepts(*array))
    return std::move(*array);

  HostArray retyped{port.element, array->shape, {}};
  emitError(location) << "this is " << array->typeText() << ", but argument "
                      << number << " is " << port.type << "; "
                      << (port.accepts(retyped)
                              ? "convert it with astype('" +
                                    port.element.name() + "')"
                              : "give an array of that shape, and the files in "
                                "the order of the arguments");
  return std::nullopt;
}

static std::optional<HostArray>
seedArgument(FunctionOpInterface entry, const EntryPort &port, size_t number) {
  std::optional<HostArray> array =
      seededInput(port.element, port.shape, port.isScalar, number);
  if (!array)
    emitError(entry.getLoc())
        << "argument " << number << " is too large to make";
  return array;
}

FailureOr<std::vector<HostArray>>
berth::gatherInputs(const RunArguments &arguments, FunctionOpInterface entry,
                    const EntrySignature &signature) {
  auto checkCount = [&](size_t given, size_t wanted, StringRef noun,
                        StringRef flag) -> LogicalResult {
    if (!given || given == wanted)
      return success();
    return emitError(entry.getLoc())
           << "'" << entry.getName() << "' has " << countText(wanted, noun)
           << ", but " << flag << " is given " << countText(given, "time")
           << "; give it once for each, or not at all";
  };
  ArrayRef<std::string> paths = arguments.inputArrays;
  if (failed(checkCount(paths.size(), signature.arguments.size(), "argument",
                        "--input")) ||
      failed(checkCount(arguments.outputArrays.size(),
                        outputsOf(signature).size(), "output", "--output")))
    return failure();

  std::vector<HostArray> inputs;
  for (auto [number, port] : llvm::enumerate(signature.arguments)) {
    std::optional<HostArray> input =
        paths.empty() ? seedArgument(entry, port, number)
                      : readArgument(paths[number], port, number);
    if (!input)
      return failure();
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

/// Prints the type of `array` and its first elements.
static void printPreview(StringRef noun, size_t number,
                         const HostArray &array) {
  llvm::errs() << noun << " " << number << ": " << array.typeText() << " =";
  for (int64_t i = 0; i < std::min(array.size(), maxPreviewedElements); ++i)
    llvm::errs() << " " << array.textAt(i);
  llvm::errs() << (array.size() > maxPreviewedElements ? " ...\n" : "\n");
}

LogicalResult berth::deliverOutputs(ArrayRef<std::string> paths,
                                    const EntrySignature &signature,
                                    const Execution &execution,
                                    terminal::OutputFiles &files) {
  bool areResults = !signature.results.empty();
  for (auto [index, number] : llvm::enumerate(outputsOf(signature))) {
    const HostArray &array =
        areResults ? execution.results[number] : execution.arguments[number];
    auto printScalar = [&](std::ostream &out) {
      out << array.textAt(0) << '\n';
    };
    auto printNpy = [&](std::ostream &out) {
      llvm::raw_os_ostream stream(out);
      writeNpy(array, stream);
    };
    bool isScalar = areResults && signature.results[number].isScalar;
    if (isScalar && !files.write("-", printScalar))
      return failure();
    if (!isScalar && paths.empty())
      printPreview(areResults ? "result" : "argument", number, array);
    if (!paths.empty() && !files.write(paths[index], printNpy))
      return failure();
  }
  return success();
}
