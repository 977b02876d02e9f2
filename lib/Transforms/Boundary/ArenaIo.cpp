#include "Transforms/Boundary/ArenaIo.h"

#include "Analysis/Access.h"
#include "Analysis/IoCalls.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Spread.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/ResultArguments.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <map>

using namespace mlir;
using namespace berth;

/// What `berth.io` says of a function, and the attributes of its arguments.
constexpr StringLiteral fills = "fills", reads = "reads";
constexpr StringLiteral inputNumber = "berth.input",
                        resultNumber = "berth.output";

namespace {
/// A buffer that the caller fills or reads.
struct Handed {
  Value memref;
  StringRef kind;
  unsigned number;
};
} // namespace

static bool fitsArena(Type type, const DataLayout &layout) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getLayout().isIdentity() &&
         !memref.getMemorySpace() &&
         !isa<BaseMemRefType>(memref.getElementType()) &&
         staticBytes(memref, layout);
}

static Value writeAligned(OpBuilder &builder, Location location,
                          const Policy &policy, MemRefType type,
                          Alignment alignment, const DataLayout &layout) {
  if (!alignment.remainder)
    return writeAlloc(builder, location, policy, type, {}, alignment.bytes);
  Value bytes = writeAlloc(
      builder, location, policy,
      MemRefType::get({alignment.remainder + *staticBytes(type, layout)},
                      builder.getI8Type()),
      {}, alignment.bytes);
  return memref::ViewOp::create(
      builder, location, type, bytes,
      arith::ConstantIndexOp::create(builder, location, alignment.remainder),
      ValueRange());
}

static func::FuncOp declareCaller(func::FuncOp entry, StringRef role,
                                  ArrayRef<Handed> buffers) {
  Builder builder(entry);
  auto types = llvm::map_to_vector(
      buffers, [](const Handed &one) { return one.memref.getType(); });
  auto caller =
      func::FuncOp::create(entry.getLoc(), ("berth.caller_" + role).str(),
                           builder.getFunctionType(types, {}));
  caller.setPrivate();
  caller->setAttr(marks::io, builder.getStringAttr(role));
  for (auto [index, one] : llvm::enumerate(buffers))
    caller.setArgAttr(index, one.kind, builder.getI64IntegerAttr(one.number));
  SymbolTable(entry->getParentOp()).insert(caller, entry->getIterator());
  return caller;
}

static void callCaller(OpBuilder builder, func::FuncOp caller,
                       ArrayRef<Handed> buffers) {
  func::CallOp::create(
      builder, caller.getLoc(), caller,
      llvm::map_to_vector(buffers, [](Handed one) { return one.memref; }));
}

LogicalResult berth::moveIoIntoArena(ModuleOp module, CompileOptions &options) {
  FailureOr<FunctionOpInterface> found = checkedEntry(module, options);
  if (failed(found))
    return failure();
  auto entry = dyn_cast<func::FuncOp>(**found);
  if (!entry)
    return emitError(found->getLoc()) << "--io arena needs a 'func.func'";
  DataLayout layout = DataLayout::closest(entry);
  for (Type type : llvm::concat<const Type>(entry.getArgumentTypes(),
                                            entry.getResultTypes()))
    if (isa<BaseMemRefType>(type) && !fitsArena(type, layout))
      return emitError(entry.getLoc())
             << type << " cannot live in the arena: --io arena takes dense "
             << "arrays of static shape in the default memory space";
  if (References references(module); !references.to(entry).empty())
    references.moveBodyAside(entry);

  // What the function writes for its caller to see must last until it returns.
  unsigned numInputs = entry.getNumArguments();
  BitVector isKept = donatedArguments(entry, options).flip();
  Program program(module);
  Spreads spreads(program);
  for (BlockArgument argument : entry.getArguments())
    if (!isMemRef(argument) ||
        (spreads.of(argument).writers.empty() && !spreads.of(argument).isLost))
      isKept.reset(argument.getArgNumber());

  // The arguments are no longer the caller's, so none may be returned as it is.
  OpBuilder builder = OpBuilder::atBlockBegin(&entry.front());
  BitVector isMoved(numInputs);
  SmallVector<Handed> inputs, outputs;
  AssumedAlignments assumed(module);
  auto allocate = [&](BlockArgument argument, StringRef name, unsigned number) {
    Value buffer =
        writeAligned(builder,
                     NameLoc::get(builder.getStringAttr(name + Twine(number)),
                                  entry.getLoc()),
                     options.policy, cast<MemRefType>(argument.getType()),
                     assumed.of(argument), layout);
    argument.replaceAllUsesWith(buffer);
    return buffer;
  };
  for (auto [number, argument] : llvm::enumerate(entry.getArguments())) {
    if (!isMemRef(argument))
      continue;
    isMoved.set(number);
    entry.removeArgAttr(number, marks::result);
    inputs.push_back(
        {allocate(argument, "input", number), inputNumber, unsigned(number)});
    if (isKept[number])
      outputs.push_back(inputs.back());
  }
  if (!inputs.empty())
    callCaller(builder, declareCaller(entry, fills, inputs), inputs);

  turnResultsIntoArguments(entry, options.policy);
  assumed = AssumedAlignments(module);
  builder.setInsertionPointToStart(&entry.front());
  for (BlockArgument argument : entry.getArguments().drop_front(numInputs)) {
    unsigned number = entry
                          .getArgAttrOfType<IntegerAttr>(
                              argument.getArgNumber(), marks::result)
                          .getInt();
    outputs.push_back(
        {allocate(argument, "result", number), resultNumber, number});
    isMoved.push_back(true);
  }
  if (!outputs.empty()) {
    func::FuncOp caller = declareCaller(entry, reads, outputs);
    for (func::ReturnOp exit : entry.getOps<func::ReturnOp>())
      callCaller(OpBuilder(exit), caller, outputs);
  }

  llvm::erase_if(options.bounds, [](Bound bound) { return bound.dimension; });
  for (Bound &bound : options.bounds)
    bound.argument -= llvm::count_if(isMoved.set_bits(), [&](unsigned gone) {
      return gone < bound.argument;
    });
  options.donated.clear();
  options.donateAll = false;
  return entry.eraseArguments(isMoved);
}

/// In bytes, from the start of the arena.
static std::optional<int64_t> offsetOf(Value memref) {
  int64_t offset = 0;
  for (Operation *op = memref.getDefiningOp(); op && !marks::arena.isOn(op);
       op = memref.getDefiningOp()) {
    if (auto view = dyn_cast<memref::ViewOp>(op)) {
      std::optional<int64_t> shift = getConstantIntValue(view.getByteShift());
      if (!shift)
        return std::nullopt;
      offset += *shift;
    } else if (!isa<memref::CastOp, memref::CollapseShapeOp,
                    memref::ExpandShapeOp, memref::ReinterpretCastOp,
                    memref::SubViewOp, memref::ExtractStridedMetadataOp>(op)) {
      return std::nullopt;
    }
    // Only a view moves the pointer, and a dense memref starts at its pointer.
    memref = op->getOperand(0);
  }
  auto argument = dyn_cast<BlockArgument>(memref);
  if (argument && !(argument.getOwner()->isEntryBlock() &&
                    isa<func::FuncOp>(argument.getOwner()->getParentOp())))
    return std::nullopt;
  return offset;
}

/// Calls `visit` with each call in `entry` that stands for its caller.
static void forCallers(func::FuncOp entry,
                       function_ref<void(func::CallOp, func::FuncOp)> visit) {
  SymbolTableCollection symbols;
  for (func::CallOp call : findIoCalls(entry, symbols))
    if (auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
            call, call.getCalleeAttr()))
      visit(call, callee);
}

static bool isFilling(func::FuncOp caller) {
  return caller->getAttr(marks::io) ==
         StringAttr::get(caller.getContext(), fills);
}

/// Its offset is not filled in.
static IoPlace describe(func::FuncOp caller, unsigned index) {
  auto result = caller.getArgAttrOfType<IntegerAttr>(index, resultNumber);
  auto number = result
                    ? result
                    : caller.getArgAttrOfType<IntegerAttr>(index, inputNumber);
  return {bool(result),
          number ? unsigned(number.getValue().getLimitedValue()) : 0,
          dyn_cast<MemRefType>(caller.getArgumentTypes()[index]), 0,
          !result && !isFilling(caller)};
}

FailureOr<SmallVector<IoPlace>> berth::findIoPlaces(func::FuncOp entry) {
  std::map<std::pair<bool, unsigned>, IoPlace> places;
  LogicalResult found = success();
  forCallers(entry, [&](func::CallOp call, func::FuncOp caller) {
    for (auto [index, memref] : llvm::enumerate(call.getOperands())) {
      IoPlace place = describe(caller, index);
      std::optional<int64_t> offset = offsetOf(memref);
      place.offset = offset.value_or(0);
      IoPlace &first = places.try_emplace({place.isResult, place.number}, place)
                           .first->second;
      first.isKept |= place.isKept;
      if (succeeded(found) && (!place.type || offset != first.offset))
        found = emitError(memref.getLoc())
                << (place.isResult ? "result " : "input ") << place.number
                << " has no fixed place in the arena, which --io arena needs; "
                   "if sizes are unbounded, give --bound";
    }
  });
  if (failed(found))
    return failure();
  return llvm::to_vector(llvm::make_second_range(places));
}

LogicalResult berth::closeArenaIo(ModuleOp module) {
  SmallVector<func::FuncOp> callers, others;
  module.walk([&](func::FuncOp function) {
    (marks::io.isOn(function) ? callers : others).push_back(function);
  });
  for (func::FuncOp function : others)
    if (!callers.empty() && function.isPublic() &&
        failed(findIoPlaces(function)))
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

void berth::copyIoThroughArena(func::FuncOp entry) {
  std::map<unsigned, Value> arguments;
  forCallers(entry, [&](func::CallOp call, func::FuncOp caller) {
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    auto exit = dyn_cast<func::ReturnOp>(call->getBlock()->back());
    for (auto [index, memref] : llvm::enumerate(call.getOperands())) {
      IoPlace place = describe(caller, index);
      if (place.type && isFilling(caller)) {
        unsigned number = std::min(place.number, entry.getNumArguments());
        (void)entry.insertArgument(number, place.type, {}, call.getLoc());
        arguments[place.number] = entry.getArgument(number);
        memref::CopyOp::create(builder, entry.getArgument(number), memref);
      } else if (place.isKept && arguments.contains(place.number)) {
        memref::CopyOp::create(builder, memref, arguments[place.number]);
      } else if (place.type && place.isResult && exit) {
        Value copy = writeAlloc(builder, call.getLoc(), Policy(), place.type);
        memref::CopyOp::create(builder, memref, copy);
        exit->insertOperands(std::min(place.number, exit.getNumOperands()),
                             copy);
        entry.setFunctionType(builder.getFunctionType(entry.getArgumentTypes(),
                                                      exit.getOperandTypes()));
      }
    }
    call.erase();
  });
}
