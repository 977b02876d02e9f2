#include "Transforms/Boundary/ArenaIo.h"

#include "Analysis/ForwardAliases.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "Builders/AllocOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/ResultArguments.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace berth;

namespace {
/// A buffer that the caller fills or reads.
struct IoBuffer {
  Value memref;
  bool isResult;
  /// Its number among the original arguments or results.
  unsigned number;
};
} // namespace

static LogicalResult checkFitsArena(func::FuncOp entry) {
  DataLayout layout = DataLayout::closest(entry);
  auto fits = [&](MemRefType type) {
    return type && type.getLayout().isIdentity() && !type.getMemorySpace() &&
           !isa<BaseMemRefType>(type.getElementType()) &&
           staticBytes(type, layout);
  };
  for (Type type : llvm::concat<const Type>(entry.getArgumentTypes(),
                                            entry.getResultTypes()))
    if (isa<BaseMemRefType>(type) && !fits(dyn_cast<MemRefType>(type)))
      return emitError(entry.getLoc())
             << type << " cannot live in the arena: --io arena takes dense "
             << "arrays of static shape in the default memory space";
  return success();
}

/// The inputs that `entry` may write for its caller to see. They must last
/// until it returns.
static BitVector findKeptInputs(ModuleOp module, func::FuncOp entry,
                                const CompileOptions &options) {
  BitVector isKept = donatedArguments(entry, options).flip();
  Program program(module);
  ForwardAliasAnalysis forward(program);
  for (BlockArgument argument : entry.getArguments())
    if (!isMemRef(argument) || !forward.aliasesOf(argument).mayBeWritten())
      isKept.reset(argument.getArgNumber());
  return isKept;
}

/// Replaces the uses of `argument` with a new allocation that has `alignment`.
static IoBuffer allocateFor(BlockArgument argument, bool isResult,
                            unsigned number, Alignment alignment,
                            OpBuilder &builder, const Policy &policy) {
  Operation *entry = argument.getOwner()->getParentOp();
  Location location = NameLoc::get(
      builder.getStringAttr((isResult ? "result" : "input") + Twine(number)),
      entry->getLoc());
  auto type = cast<MemRefType>(argument.getType());
  Value memref;
  if (!alignment.remainder) {
    memref = writeAlloc(builder, location, policy, type, {}, alignment.bytes);
  } else {
    int64_t size = *staticBytes(type, DataLayout::closest(entry));
    Value padded = writeAlloc(
        builder, location, policy,
        MemRefType::get({alignment.remainder + size}, builder.getI8Type()), {},
        alignment.bytes);
    memref = memref::ViewOp::create(
        builder, location, type, padded,
        arith::ConstantIndexOp::create(builder, location, alignment.remainder),
        ValueRange());
  }
  argument.replaceAllUsesWith(memref);
  return {memref, isResult, number};
}

/// Declares the function that stands for the caller in `role`.
static func::FuncOp declareCaller(func::FuncOp entry, IoRole role,
                                  ArrayRef<IoBuffer> buffers) {
  auto types = llvm::map_to_vector(
      buffers, [](const IoBuffer &buffer) { return buffer.memref.getType(); });
  auto caller = func::FuncOp::create(
      entry.getLoc(), ("berth.caller_" + marks::io.wordFor(role)).str(),
      Builder(entry).getFunctionType(types, {}));
  caller.setPrivate();
  marks::io.set(caller, role);
  for (auto [index, buffer] : llvm::enumerate(buffers))
    (buffer.isResult ? marks::output : marks::input)
        .set(MarkSite::argument(caller, index), buffer.number);
  SymbolTable(entry->getParentOp()).insert(caller, entry->getIterator());
  return caller;
}

static void callCaller(OpBuilder builder, func::FuncOp caller,
                       ArrayRef<IoBuffer> buffers) {
  func::CallOp::create(
      builder, caller.getLoc(), caller,
      llvm::map_to_vector(buffers, [](IoBuffer one) { return one.memref; }));
}

/// Allocates each memref argument, and has the caller fill it.
static SmallVector<IoBuffer> allocateInputs(ModuleOp module, func::FuncOp entry,
                                            const Policy &policy) {
  AssumedAlignments assumed(module);
  OpBuilder builder = OpBuilder::atBlockBegin(&entry.front());
  SmallVector<IoBuffer> inputs;
  for (BlockArgument argument : entry.getArguments()) {
    if (!isMemRef(argument))
      continue;
    marks::result.remove(argument);
    inputs.push_back(
        allocateFor(argument, /*isResult=*/false, argument.getArgNumber(),
                    assumed.alignmentOf(argument), builder, policy));
  }
  if (!inputs.empty())
    callCaller(builder, declareCaller(entry, IoRole::Fills, inputs), inputs);
  return inputs;
}

/// Turns each memref result into an argument, and allocates that.
static SmallVector<IoBuffer>
allocateResults(ModuleOp module, func::FuncOp entry, const Policy &policy) {
  unsigned numInputs = entry.getNumArguments();
  turnResultsIntoArguments(entry, policy);
  AssumedAlignments assumed(module);
  OpBuilder builder = OpBuilder::atBlockBegin(&entry.front());
  SmallVector<IoBuffer> results;
  for (BlockArgument argument : entry.getArguments().drop_front(numInputs))
    results.push_back(
        allocateFor(argument, /*isResult=*/true, *marks::result.get(argument),
                    assumed.alignmentOf(argument), builder, policy));
  return results;
}

/// Makes `options` speak of the arguments that are left once `erased` are gone.
static void renumberArguments(CompileOptions &options,
                              const BitVector &erased) {
  llvm::erase_if(options.bounds, [](Bound bound) { return bound.dimension; });
  for (Bound &bound : options.bounds)
    bound.argument -= llvm::count_if(erased.set_bits(), [&](unsigned gone) {
      return gone < bound.argument;
    });
  options.donated.clear();
  options.donateAll = false;
}

LogicalResult berth::moveIoIntoArena(ModuleOp module, CompileOptions &options) {
  FailureOr<FunctionOpInterface> found = checkedEntry(module, options);
  if (failed(found))
    return failure();
  auto entry = dyn_cast<func::FuncOp>(**found);
  if (!entry)
    return emitError(found->getLoc()) << "--io arena needs a 'func.func'";
  if (failed(checkFitsArena(entry)))
    return failure();
  separateFromInternalCalls(module, entry);

  // The inputs go first, so that one which is returned counts as no argument.
  BitVector isKept = findKeptInputs(module, entry, options);
  SmallVector<IoBuffer> outputs;
  for (const IoBuffer &input : allocateInputs(module, entry, options.policy))
    if (isKept[input.number])
      outputs.push_back(input);
  outputs.append(allocateResults(module, entry, options.policy));
  if (!outputs.empty()) {
    func::FuncOp caller = declareCaller(entry, IoRole::Reads, outputs);
    for (func::ReturnOp exit : entry.getOps<func::ReturnOp>())
      callCaller(OpBuilder(exit), caller, outputs);
  }

  BitVector erased;
  for (Value argument : entry.getArguments())
    erased.push_back(isMemRef(argument));
  renumberArguments(options, erased);
  return entry.eraseArguments(erased);
}

LogicalResult berth::closeArenaIo(ModuleOp module) {
  SmallVector<func::FuncOp> callers, publicFunctions;
  module.walk([&](func::FuncOp function) {
    if (marks::io.isOn(function))
      callers.push_back(function);
    else if (function.isPublic())
      publicFunctions.push_back(function);
  });
  if (callers.empty())
    return success();
  for (func::FuncOp function : publicFunctions)
    if (failed(findIoPlaces(function)))
      return failure();
  for (func::FuncOp caller : callers) {
    if (!caller.isExternal())
      continue;
    auto builder = OpBuilder::atBlockBegin(caller.addEntryBlock());
    func::ReturnOp::create(builder, caller.getLoc());
  }
  return success();
}

void berth::reopenArenaIo(ModuleOp module) {
  module.walk([](func::FuncOp function) {
    if (marks::io.isOn(function) && function.isPrivate())
      function.eraseBody();
  });
}
