// Reads the body of one function for what a call of it does with buffers.

#include "Dialect/Marks.h"
#include "Verify/Step.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// Whether the function may return a value that is computed from `addresses`.
static bool mayReturnAddress(ValueRange addresses, const ControlFlow &control) {
  SetVector<Value> derived(addresses.begin(), addresses.end());
  for (size_t next = 0; next != derived.size();) {
    Value value = derived[next++];
    if (isMemRef(value) || value.getType().isInteger(1))
      continue;
    for (Operation *user : value.getUsers()) {
      if (!isTerminator(user) && !ControlFlow::isOrdered(user)) {
        derived.insert_range(derivedBy(user));
        continue;
      }
      SmallVector<ControlEdge, 2> edges = control.edgesFrom(user);
      if (edges.empty())
        return true;
      for (const ControlEdge &edge : edges)
        for (auto [from, to] : edge.passed)
          if (from == value)
            derived.insert(to);
    }
  }
  return false;
}

/// Whether `op` takes out of an `async.value` what a task of its own function
/// has put there.
static bool awaitsTask(Operation *op) {
  Operation *maker = op->getName().getStringRef() == "async.await"
                         ? op->getOperand(0).getDefiningOp()
                         : nullptr;
  return maker && isExecute(maker);
}

namespace {
using ResultNumbers = llvm::SmallSetVector<unsigned, 2>;

/// Where a buffer gets to within its function.
struct BufferPaths {
  /// For each return that it may reach, the results that it becomes there.
  llvm::SmallMapVector<Operation *, ResultNumbers, 1> returns;
  bool escapes = false;
};

class Summarizer {
public:
  Summarizer(CalleeSummary &summary, const ControlFlow &control,
             const UseModel &uses)
      : summary(summary), control(control), uses(uses),
        function(control.function()) {}

  /// Returns whether the summary has grown.
  bool run() {
    for (BlockArgument argument : function.getArguments())
      if (isMemRef(argument))
        addArgument(argument);
    if (llvm::none_of(function.getResultTypes(), llvm::IsaPred<BaseMemRefType>))
      return changed;
    function.getFunctionBody().walk([&](Operation *op) {
      bool onlyForwards =
          isa<ViewLikeOpInterface, memref::TransposeOp, SelectLikeOpInterface,
              memref::DistinctObjectsOp>(op) ||
          ControlFlow::isOrdered(op) || awaitsTask(op);
      for (OpResult result : op->getResults())
        if (!onlyForwards && isMemRef(result))
          addOrigin(result);
    });
    return changed;
  }

private:
  void raise(bool &flag, bool value) {
    changed |= value && !flag;
    flag |= value;
  }

  /// Records what one use of an argument, or of a view of it, shows a caller.
  void addArgumentUse(unsigned number, Operation *user, const OperandUse &use) {
    if (use.isKeptOutside)
      changed |= summary.keptArguments.insert(number);
    if (!marks::compare.isOn(user) && mayReturnAddress(use.addresses, control))
      changed |= summary.addressedArguments.insert(number);
  }

  /// Follows the buffer that enters the function as `start`.
  BufferPaths follow(ValueRange start) {
    BufferPaths paths;
    auto argument = dyn_cast<BlockArgument>(start.front());
    bool offsetBase = false;
    for (Value value : uses.follow(start, control)) {
      offsetBase |= hasOffsetBase(value);
      if (value.getDefiningOp<CallOpInterface>())
        offsetBase |= uses.resultOf(cast<OpResult>(value)).offsetBase;
      for (OpOperand &operand : value.getUses()) {
        Operation *user = operand.getOwner();
        OperandUse use = uses.useOf(operand);
        paths.escapes |= use.escapes;
        if (argument) {
          addArgumentUse(argument.getArgNumber(), user, use);
          paths.escapes |= use.frees && !marks::free.isOn(user);
        }
        if (user->getParentOp() == function &&
            user->hasTrait<OpTrait::ReturnLike>() &&
            operand.getOperandNumber() < summary.results.size())
          paths.returns[user].insert(operand.getOperandNumber());
      }
    }
    for (const ResultNumbers &numbers : llvm::make_second_range(paths.returns))
      for (unsigned number : numbers)
        raise(summary.results[number].offsetBase, offsetBase);
    return paths;
  }

  void addArgument(BlockArgument argument) {
    BufferPaths paths = follow(argument);
    for (const ResultNumbers &numbers : llvm::make_second_range(paths.returns))
      for (unsigned number : numbers)
        changed |=
            summary.results[number].arguments.insert(argument.getArgNumber());
    if (paths.escapes)
      changed |= summary.escapingArguments.insert(argument.getArgNumber());
  }

  /// Records which results may be the buffer that an op makes as `origin`.
  void addOrigin(OpResult origin) {
    Operation *op = origin.getOwner();
    ReturnedBuffer made;
    if (isa<CallOpInterface>(op)) {
      made = uses.resultOf(origin);
    } else {
      made.fresh = isa<memref::AllocOp>(op);
      made.foreign = !made.fresh;
    }
    if (!made.fresh && !made.foreign)
      return;
    SmallVector<Value> start = {origin};
    for (unsigned same : made.sameResults)
      start.push_back(op->getResult(same));
    BufferPaths paths = follow(start);
    made.unmanaged |= marks::unmanaged.isOn(op);
    made.foreign |= made.unmanaged || paths.escapes;

    for (const ResultNumbers &numbers :
         llvm::make_second_range(paths.returns)) {
      for (unsigned number : numbers) {
        ReturnedBuffer &returned = summary.results[number];
        raise(returned.fresh, made.fresh);
        raise(returned.foreign, made.foreign);
        raise(returned.unmanaged, made.unmanaged);
        for (unsigned same : numbers)
          if (same != number && made.fresh)
            changed |= returned.sameResults.insert(same);
      }
    }
  }

  CalleeSummary &summary;
  const ControlFlow &control;
  const UseModel &uses;
  FunctionOpInterface function;
  bool changed = false;
};
} // namespace

bool verify::extendSummary(CalleeSummary &summary, const ControlFlow &control,
                           const UseModel &uses) {
  return Summarizer(summary, control, uses).run();
}
