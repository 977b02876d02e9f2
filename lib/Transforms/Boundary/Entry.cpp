#include "Transforms/Boundary/Entry.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

FailureOr<FunctionOpInterface> berth::findEntry(ModuleOp module, StringRef name,
                                                bool required,
                                                Location errorLocation) {
  SmallVector<FunctionOpInterface> candidates;
  llvm::SetVector<StringRef> stated;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto named = op->getAttrOfType<FlatSymbolRefAttr>("func");
    if (named && op->getName().getStringRef() == marks::krnlEntry)
      stated.insert(named.getValue());
    if (isa<FunctionOpInterface>(op) && marks::krnlEntry.isOn(op))
      stated.insert(SymbolTable::getSymbolName(op));
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function && function.isPublic() && !function.isExternal() &&
        !marks::workspaceSize.isOn(op) && !marks::counted.isOn(op))
      candidates.push_back(function);
    return isa<ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
  });

  SmallVector<StringRef> wanted = {"main", "forward"};
  if (stated.size() == 1)
    wanted.insert(wanted.begin(), stated.front());
  if (!name.empty())
    wanted = {name, name.ltrim('@')};
  for (StringRef next : wanted)
    for (FunctionOpInterface function : candidates)
      if (function.getName() == next)
        return function;
  if (name.empty() && candidates.size() == 1)
    return candidates.front();
  if (name.empty() && !required)
    return FunctionOpInterface();

  InFlightDiagnostic diagnostic = emitError(errorLocation);
  if (candidates.empty())
    return diagnostic << "there is no public function to be the entry";
  if (name.empty())
    diagnostic << "no function is plainly the entry";
  else
    diagnostic << "there is no public function '" << name << "'";
  diagnostic << "; give --entry one of: ";
  llvm::interleaveComma(
      candidates, diagnostic,
      [&](FunctionOpInterface function) { diagnostic << function.getName(); });
  return failure();
}

static std::string subjectOf(const Bound &bound) {
  std::string argument = "argument " + std::to_string(bound.argument);
  return bound.dimension ? "dimension " + std::to_string(*bound.dimension) +
                               " of " + argument
                         : argument;
}

static LogicalResult checkExists(FunctionOpInterface entry, unsigned argument,
                                 StringRef option) {
  if (argument < entry.getNumArguments())
    return success();
  return emitError(entry.getLoc())
         << option << " names argument " << argument << ", but '"
         << entry.getName() << "' has " << entry.getNumArguments()
         << ", counted from 0";
}

static LogicalResult checkBound(FunctionOpInterface entry, const Bound &bound) {
  if (failed(checkExists(entry, bound.argument, "--bound")))
    return failure();
  Type type = entry.getArgumentTypes()[bound.argument];
  auto error = [&] {
    return emitError(entry.getLoc()) << "cannot bound " << subjectOf(bound)
                                     << ", of type " << type << ": ";
  };
  if (bound.limit < 0)
    return error() << "the bound is negative";
  if (!bound.dimension) {
    if (!type.isSignlessIntOrIndex())
      return error()
             << "it is no signless integer; for a dimension, write ARG:DIM=N";
    return success();
  }
  auto shaped = dyn_cast<ShapedType>(type);
  if (!isa<RankedTensorType, MemRefType>(type))
    return error() << "it has no known rank; for an integer, write ARG=N";
  if (*bound.dimension >= shaped.getRank())
    return error() << "its rank is " << shaped.getRank();
  if (shaped.getDimSize(*bound.dimension) > bound.limit)
    return error() << "it is always above " << bound.limit;
  return success();
}

FailureOr<FunctionOpInterface>
berth::checkedEntry(ModuleOp module, const CompileOptions &options) {
  if (!options.needsEntry())
    return FunctionOpInterface();
  FailureOr<FunctionOpInterface> entry =
      findEntry(module, options.entry, /*required=*/true, module.getLoc());
  if (failed(entry))
    return failure();
  for (const Bound &bound : options.bounds)
    if (failed(checkBound(*entry, bound)))
      return failure();
  for (unsigned argument : options.donated) {
    if (failed(checkExists(*entry, argument, "--donate")))
      return failure();
    Type type = entry->getArgumentTypes()[argument];
    if (!isa<TensorType, BaseMemRefType>(type))
      return emitError(entry->getLoc())
             << "cannot donate argument " << argument << ", of type " << type
             << ": it is neither a tensor nor a memref";
  }
  return entry;
}

BitVector berth::donatedArguments(FunctionOpInterface entry,
                                  const CompileOptions &options) {
  BitVector donated(entry.getNumArguments(), options.donateAll);
  for (unsigned argument : options.donated)
    donated.set(argument);
  return donated;
}

void berth::writeBoundChecks(FunctionOpInterface entry,
                             ArrayRef<Bound> bounds) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &entry.front());
  for (const Bound &bound : bounds) {
    Value size = entry.getArgument(bound.argument);
    if (bound.dimension) {
      auto type = dyn_cast<MemRefType>(size.getType());
      if (!type || !type.isDynamicDim(*bound.dimension))
        continue;
      size = memref::DimOp::create(builder, size, *bound.dimension);
    }
    Type type = size.getType();
    int64_t limit = bound.limit;
    if (!type.isIndex() && type.getIntOrFloatBitWidth() < 64)
      limit = std::min<int64_t>(limit,
                                llvm::maxUIntN(type.getIntOrFloatBitWidth()));
    Value most = arith::ConstantOp::create(
        builder,
        builder.getIntegerAttr(
            type,
            APInt(type.isIndex() ? 64 : type.getIntOrFloatBitWidth(), limit)));
    cf::AssertOp::create(
        builder,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ule, size, most),
        llvm::formatv("berth: {0} of '{1}' is outside its bound, 0 to {2}",
                      subjectOf(bound), entry.getName(), bound.limit)
            .str())
        ->setAttr(marks::check, builder.getUnitAttr());
  }
}
