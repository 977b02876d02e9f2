#include "Placement/Rewrite/Arenas.h"

#include "Builders/AllocOps.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/Guards.h"
#include "Placement/Deallocate/WriteFrees.h"
#include "Placement/Rewrite/CallOperands.h"
#include "Placement/Rewrite/ReservationWriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth;

static MemRefType byteMemRefType(Builder &builder, int64_t bytes,
                                 Attribute memorySpace) {
  return MemRefType::get({bytes}, builder.getI8Type(), AffineMap(),
                         memorySpace);
}

/// Returns the sizes that the size function of a workspace takes: each integer
/// argument and each dynamic dimension of an input, in their order.
static SmallVector<ValueOrDim> sizeParametersOf(FunctionOpInterface function) {
  SmallVector<ValueOrDim> parameters;
  for (BlockArgument argument : function.getArguments()) {
    if (argument.getType().isSignlessIntOrIndex())
      parameters.emplace_back(argument);
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type || marks::result.isOn(argument) || marks::arena.isOn(argument))
      continue;
    for (int64_t dim = 0; dim < type.getRank(); ++dim)
      if (type.isDynamicDim(dim))
        parameters.emplace_back(argument, dim);
  }
  return parameters;
}

namespace {
/// Writes one arena.
class ArenaWriter {
public:
  ArenaWriter(const FunctionAnalyses &analyses, const PlannedArena &planned,
              SizeExpr size, SizeMaterializer &sizes, OpBuilder &builder)
      : analyses(analyses), planned(planned), size(size), sizes(sizes),
        builder(builder), function(analyses.graph.function()),
        location(function.getLoc()) {}

  FailureOr<Value> write() {
    if (planned.provider == ArenaProvider::Heap)
      return writeOnHeap();
    if (planned.provider == ArenaProvider::Global)
      return writeAsGlobal();
    if (analyses.isInternal)
      return takeFromCallers();
    if (failed(writeSizeFunction()))
      return failure();
    return takeFromOutside();
  }

private:
  MemRefType typeOfArena(bool isDynamic) {
    return byteMemRefType(builder,
                          isDynamic ? ShapedType::kDynamic : planned.bytes,
                          planned.memorySpace);
  }

  /// Allocates the arena. `bytes` is null unless the arena is symbolic.
  memref::AllocOp allocate(OpBuilder &where, Location source, Value bytes) {
    return writeAlloc(
        where, source, analyses.options.policy, typeOfArena(planned.symbolic),
        bytes ? ValueRange(bytes) : ValueRange(), planned.alignment);
  }

  /// Returns the function's name, then `suffix`, then the memory space if any.
  std::string makeSymbolName(StringRef suffix) {
    std::string name = (function.getName() + suffix).str();
    if (!planned.memorySpace)
      return name;
    name += "_";
    for (char letter : Policy::nameOf(planned.memorySpace))
      if (llvm::isAlnum(letter))
        name += letter;
    return name;
  }

  SymbolTable &symbolTable() {
    return analyses.symbols.getSymbolTable(function->getParentOp());
  }

  Value writeOnHeap() {
    Value bytes = planned.symbolic ? sizes.materialize(size) : Value();
    memref::AllocOp arena = allocate(builder, location, bytes);
    marks::arena.set(arena);
    for (Block &block : function.getFunctionBody()) {
      if (block.back().getNumSuccessors())
        continue;
      OpBuilder atExit(&block.back());
      writeMarkedFree(atExit, location, arena);
    }
    return arena;
  }

  Value writeAsGlobal() {
    assert(!planned.symbolic && "a static workspace has only bounded buffers");
    MemRefType type = typeOfArena(/*isDynamic=*/false);
    OpBuilder detached(function.getContext());
    auto global = memref::GlobalOp::create(
        detached, location, makeSymbolName("_workspace"),
        builder.getStringAttr("private"), type, builder.getUnitAttr(),
        /*constant=*/false, builder.getI64IntegerAttr(planned.alignment));
    marks::arena.set(global);
    StringAttr name = symbolTable().insert(global, function->getIterator());
    Value arena =
        memref::GetGlobalOp::create(builder, location, type, name.getValue());
    marks::arena.set(arena);
    return arena;
  }

  void checkWorkspace(arith::CmpIPredicate predicate, Value a, Value b,
                      const Twine &problem) {
    writeCheck(builder, location, predicate, a, b,
               "the workspace of '" + function.getName() + "' " + problem);
  }

  Value appendArgument(bool isDynamic) {
    (void)function.insertArgument(function.getNumArguments(),
                                  typeOfArena(isDynamic), {}, location);
    Value arena = function.getArguments().back();
    marks::arena.set(arena);
    marks::alignment.set(arena, planned.alignment);
    if (isDynamic) {
      Value needed = sizes.materialize(size);
      checkWorkspace(arith::CmpIPredicate::sle, needed,
                     memref::DimOp::create(builder, location, arena, 0),
                     "is too small");
    }
    return arena;
  }

  Value takeFromCallers() {
    appendCallOperand(analyses.model, [&](OpBuilder &caller, Operation *call) {
      Value bytes =
          planned.symbolic ? size.materializeForCall(caller, call) : Value();
      Value workspace = allocate(caller, call->getLoc(), bytes);
      marks::frame.set(workspace, function.getName());
      return workspace;
    });
    return appendArgument(planned.symbolic);
  }

  Value takeFromOutside() {
    Value arena = appendArgument(/*isDynamic=*/true);
    if (!planned.bytes)
      return arena;
    Value mask =
        sizes.materialize(size.context().constant(planned.alignment - 1));
    Value zero = sizes.materialize(size.context().constant(0));
    Value misalignment = arith::AndIOp::create(
        builder, location, writeAddress(builder, arena), mask);
    checkWorkspace(arith::CmpIPredicate::eq, misalignment, zero,
                   "is not aligned to " + Twine(planned.alignment));
    return arena;
  }

  /// Adds the function from which a caller learns the size of the workspace.
  LogicalResult writeSizeFunction() {
    std::string name = makeSymbolName("_workspace_size");
    if (Operation *taken = symbolTable().lookup(name))
      return emitError(taken->getLoc())
             << "'" << name
             << "' is needed for the size of a workspace; rename this";
    SmallVector<ValueOrDim> parameters = sizeParametersOf(function);
    auto types =
        llvm::map_to_vector(parameters, std::mem_fn(&ValueOrDim::type));
    auto sizeFunction = func::FuncOp::create(
        location, name, builder.getFunctionType(types, builder.getIndexType()));
    marks::workspaceSize.set(sizeFunction, function.getName());
    symbolTable().insert(sizeFunction, function->getIterator());

    auto inside = OpBuilder::atBlockBegin(sizeFunction.addEntryBlock());
    DenseMap<ValueOrDim, Value> values;
    for (auto [parameter, value] :
         llvm::zip_equal(parameters, sizeFunction.getArguments()))
      values[parameter] = value;
    Value bytes = size.materialize(
        inside, location, [&](ValueOrDim symbol) { return values.at(symbol); });
    func::ReturnOp::create(inside, location, bytes);
    return success();
  }

  const FunctionAnalyses &analyses;
  const PlannedArena &planned;
  SizeExpr size;
  SizeMaterializer &sizes;
  OpBuilder &builder;
  FunctionOpInterface function;
  Location location;
};
} // namespace

/// Returns the memory of a reused output: its argument, or bytes that are
/// allocated on entry.
static Value writeOutput(OpBuilder &builder, const ReusableOutput &output,
                         const FunctionAnalyses &analyses) {
  if (output.argument) {
    marks::alignment.set(output.argument, output.alignment);
    return output.argument;
  }
  Value bytes = writeAlloc(
      builder, analyses.graph.function().getLoc(), analyses.options.policy,
      byteMemRefType(builder, output.bytes, output.memorySpace), {},
      output.alignment);
  marks::arena.set(bytes);
  marks::result.set(bytes, output.result);
  return bytes;
}

FailureOr<BackingMemory>
berth::writeBackingMemory(const FunctionAnalyses &analyses,
                          const PlacementDecision &decision,
                          SizeMaterializer &sizes) {
  const FunctionPlan &plan = decision.plan;
  BitVector hasBuffers(plan.arenas.size());
  for (const PlannedBuffer &buffer : plan.buffers)
    if (buffer.arena)
      hasBuffers.set(*buffer.arena);

  BackingMemory memory;
  OpBuilder builder = sizes.builderAfterSizes();
  for (auto [index, planned, layout] :
       llvm::enumerate(plan.arenas, decision.arenaLayouts)) {
    FailureOr<Value> arena = Value();
    if (hasBuffers[index] || planned.provider == ArenaProvider::Caller)
      arena =
          ArenaWriter(analyses, planned, layout.size, sizes, builder).write();
    if (failed(arena))
      return failure();
    memory.arenas.push_back(*arena);
  }
  for (const ReusableOutput &output : decision.reusedOutputs)
    memory.outputs[output.result] = writeOutput(builder, output, analyses);
  return memory;
}
