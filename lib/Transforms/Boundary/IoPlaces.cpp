#include "Transforms/Boundary/IoPlaces.h"

#include "Analysis/IoCalls.h"
#include "Analysis/Views.h"
#include "Builders/AllocOps.h"
#include "Dialect/Marks.h"

#include <map>

using namespace mlir;
using namespace berth;

/// The bytes from the start of the arena to the dense `memref`, if they are
/// constant.
static std::optional<int64_t> offsetInArena(Value memref) {
  int64_t offset = 0;
  // A dense memref starts at its pointer, so only moves of the pointer count.
  while (Operation *op = memref.getDefiningOp()) {
    if (marks::arena.isOn(op))
      return offset;
    std::optional<ViewInfo> view = viewDefining(memref);
    std::optional<int64_t> shift;
    if (auto shifted = dyn_cast<memref::ViewOp>(op))
      shift = getConstantIntValue(shifted.getByteShift());
    else if (view && view->keepsBasePointer)
      shift = 0;
    if (!view || !shift)
      return std::nullopt;
    offset += *shift;
    memref = view->source;
  }
  // The arena may also be an argument of the function.
  Block *block = memref.getParentBlock();
  if (block->isEntryBlock() && isa<func::FuncOp>(block->getParentOp()))
    return offset;
  return std::nullopt;
}

/// Visits each call in `entry` that stands for its caller, with its callee.
static void
forEachCallerCall(func::FuncOp entry,
                  function_ref<void(func::CallOp, func::FuncOp)> visit) {
  SymbolTableCollection symbols;
  for (func::CallOp call : findIoCalls(entry, symbols))
    if (auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
            call, call.getCalleeAttr()))
      visit(call, callee);
}

/// Describes an argument of a function that stands for the caller, but for its
/// offset. The type is null if it is no ranked memref.
static IoPlace describeIoArgument(func::FuncOp caller, unsigned index) {
  MarkSite argument = MarkSite::argument(caller, index);
  std::optional<int64_t> result = marks::output.get(argument);
  IoPlace place;
  place.isResult = result.has_value();
  place.number = result ? *result : marks::input.get(argument).value_or(0);
  place.type = dyn_cast<MemRefType>(caller.getArgumentTypes()[index]);
  place.isKept = !result && marks::io.get(caller) != IoRole::Fills;
  return place;
}

FailureOr<SmallVector<IoPlace>> berth::findIoPlaces(func::FuncOp entry) {
  std::map<std::pair<bool, unsigned>, IoPlace> places;
  LogicalResult status = success();
  forEachCallerCall(entry, [&](func::CallOp call, func::FuncOp caller) {
    for (auto [index, memref] : llvm::enumerate(call.getOperands())) {
      IoPlace place = describeIoArgument(caller, index);
      std::optional<int64_t> offset = offsetInArena(memref);
      place.offset = offset.value_or(0);
      IoPlace &first = places.try_emplace({place.isResult, place.number}, place)
                           .first->second;
      first.isKept |= place.isKept;
      if (succeeded(status) && (!place.type || offset != first.offset))
        status = emitError(memref.getLoc())
                 << (place.isResult ? "result " : "input ") << place.number
                 << " has no fixed place in the arena, which --io arena needs; "
                    "if sizes are unbounded, give --bound";
    }
  });
  if (failed(status))
    return failure();
  return llvm::to_vector(llvm::make_second_range(places));
}

void berth::copyIoThroughArena(func::FuncOp entry) {
  std::map<unsigned, Value> arguments;
  forEachCallerCall(entry, [&](func::CallOp call, func::FuncOp caller) {
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    auto exit = dyn_cast<func::ReturnOp>(call->getBlock()->back());
    for (auto [index, memref] : llvm::enumerate(call.getOperands())) {
      IoPlace place = describeIoArgument(caller, index);
      if (place.type && marks::io.get(caller) == IoRole::Fills) {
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
