// Provides the memory for an arena: from the heap, a global, or the caller.
// Likewise for a host.

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Decision.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth;

namespace {
class ArenaWriter {
public:
  ArenaWriter(Facts &facts, const PlannedArena &planned, Value size)
      : facts(facts), planned(planned), function(facts.graph.function()),
        formulas(facts.extents.formulas),
        size(size ? size : formulas.constant(planned.bytes)),
        builder(function.getLoc(), formulas.afterAll()) {}

  FailureOr<Value> write() {
    if (planned.provider == Provider::Heap)
      return fromHeap();
    if (planned.provider == Provider::Global)
      return fromGlobal();
    if (facts.isInner)
      return fromCallers();
    if (failed(writeSizeFunction()))
      return failure();
    return fromWorkspace();
  }

private:
  MemRefType typeOf(bool dynamic) {
    return MemRefType::get({dynamic ? ShapedType::kDynamic : planned.bytes},
                           builder.getI8Type(), AffineMap(),
                           planned.memorySpace);
  }

  memref::AllocOp allocate(OpBuilder &at, Location location, Value bytes) {
    return writeAlloc(
        at, location, facts.options.policy, typeOf(planned.symbolic),
        planned.symbolic ? ValueRange(bytes) : ValueRange(), planned.alignment);
  }

  std::string symbolFor(StringRef what) {
    std::string name = (function.getName() + what).str();
    if (!planned.memorySpace)
      return name;
    name += "_";
    for (char letter : Policy::nameOf(planned.memorySpace))
      if (llvm::isAlnum(letter))
        name += letter;
    return name;
  }

  Value fromHeap() {
    memref::AllocOp arena = allocate(builder, function.getLoc(), size);
    marks::arena.set(arena);
    for (Block &block : function.getFunctionBody()) {
      if (block.back().getNumSuccessors())
        continue;
      builder.setInsertionPoint(&block.back());
      writeFree(builder, function.getLoc(), arena)
          ->setAttr(marks::free, builder.getUnitAttr());
    }
    return arena;
  }

  Value fromGlobal() {
    OpBuilder detached(function.getContext());
    auto global = memref::GlobalOp::create(
        detached, function.getLoc(), symbolFor("_workspace"),
        builder.getStringAttr("private"), typeOf(false), builder.getUnitAttr(),
        /*constant=*/false, builder.getI64IntegerAttr(planned.alignment));
    marks::arena.set(global);
    StringAttr name = facts.symbols.getSymbolTable(function->getParentOp())
                          .insert(global, function->getIterator());
    auto arena =
        memref::GetGlobalOp::create(builder, typeOf(false), name.getValue());
    marks::arena.set(arena);
    return arena;
  }

  void check(arith::CmpIPredicate predicate, Value a, Value b,
             const Twine &problem) {
    cf::AssertOp::create(
        builder, arith::CmpIOp::create(builder, predicate, a, b),
        ("berth: the workspace of '" + function.getName() + "' " + problem)
            .str())
        ->setAttr(marks::check, builder.getUnitAttr());
  }

  Value addArgument(bool dynamic) {
    NamedAttrList attributes;
    attributes.set(marks::arena, builder.getUnitAttr());
    attributes.set(marks::alignment,
                   builder.getI64IntegerAttr(planned.alignment));
    (void)function.insertArgument(
        function.getNumArguments(), typeOf(dynamic),
        attributes.getDictionary(function.getContext()), function.getLoc());
    Value arena = function.getArguments().back();
    if (dynamic)
      check(arith::CmpIPredicate::sle, size,
            memref::DimOp::create(builder, arena, 0), "is too small");
    return arena;
  }

  Value fromCallers() {
    Formula bytes(size);
    addToCalls(facts.model, [&](OpBuilder &at, Operation *call) {
      auto frame = allocate(
          at, call->getLoc(),
          planned.symbolic ? bytes.write(at, call->getOperands()) : Value());
      frame->setAttr(marks::frame, function.getNameAttr());
      return frame;
    });
    return addArgument(planned.symbolic);
  }

  Value fromWorkspace() {
    Value arena = addArgument(/*dynamic=*/true);
    if (planned.bytes) {
      Value excess =
          arith::AndIOp::create(builder, writeAddress(builder, arena),
                                formulas.constant(planned.alignment - 1));
      check(arith::CmpIPredicate::eq, excess, formulas.constant(0),
            "is not aligned to " + Twine(planned.alignment));
    }
    return arena;
  }

  /// It takes each integer argument and each dynamic dimension, in their order.
  LogicalResult writeSizeFunction() {
    std::string name = symbolFor("_workspace_size");
    SymbolTable &table = facts.symbols.getSymbolTable(function->getParentOp());
    if (Operation *taken = table.lookup(name))
      return emitError(taken->getLoc())
             << "'" << name
             << "' is needed for the size of a workspace; rename this";
    Location location = function.getLoc();
    auto sizer = func::FuncOp::create(
        location, name, builder.getFunctionType({}, builder.getIndexType()));
    sizer->setAttr(marks::workspaceSize, function.getNameAttr());
    table.insert(sizer, function->getIterator());
    auto inside = OpBuilder::atBlockBegin(sizer.addEntryBlock());
    auto addParameter = [&](Type type) {
      (void)sizer.insertArgument(sizer.getNumArguments(), type, {}, location);
      return sizer.getArguments().back();
    };

    SmallVector<Value> arguments;
    DenseMap<std::pair<Value, int64_t>, Value> dimensions;
    for (BlockArgument argument : function.getArguments()) {
      unsigned number = argument.getArgNumber();
      arguments.push_back(argument);
      auto type = dyn_cast<MemRefType>(argument.getType());
      if (argument.getType().isSignlessIntOrIndex())
        arguments.back() = addParameter(argument.getType());
      if (!type || function.getArgAttr(number, marks::result) ||
          function.getArgAttr(number, marks::arena))
        continue;
      for (int64_t i = 0; i < type.getRank(); ++i)
        if (type.isDynamicDim(i))
          dimensions[{argument, i}] = addParameter(builder.getIndexType());
    }
    func::ReturnOp::create(inside, location,
                           Formula(size).write(inside, arguments));
    sizer.walk([&](memref::DimOp dim) {
      dim.replaceAllUsesWith(
          dimensions.at({dim.getSource(), *dim.getConstantIndex()}));
      dim.erase();
    });
    return success();
  }

  Facts &facts;
  const PlannedArena &planned;
  FunctionOpInterface function;
  Formulas &formulas;
  Value size;
  ImplicitLocOpBuilder builder;
};
} // namespace

FailureOr<Value> berth::writeArena(Facts &facts, const PlannedArena &planned,
                                   Value size) {
  return ArenaWriter(facts, planned, size).write();
}

Value berth::writeHost(Facts &facts, const Host &host) {
  FunctionOpInterface function = facts.graph.function();
  OpBuilder builder = facts.extents.formulas.afterAll();
  if (host.argument) {
    function.setArgAttr(host.argument.getArgNumber(), marks::alignment,
                        builder.getI64IntegerAttr(host.alignment));
    return host.argument;
  }
  auto type = MemRefType::get({host.bytes}, builder.getI8Type(), AffineMap(),
                              host.memorySpace);
  memref::AllocOp bytes =
      writeAlloc(builder, function.getLoc(), facts.options.policy, type, {},
                 host.alignment);
  marks::arena.set(bytes);
  bytes->setAttr(marks::result, builder.getI64IntegerAttr(host.result));
  return bytes;
}
