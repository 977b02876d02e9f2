#include "Conversion/Sequences/Checks.h"

#include "Analysis/Program.h"
#include "Conversion/Sequences/Sequence.h"
#include "Dialect/KnownContents.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

static bool mentionsContainer(Type type) {
  return type
      .walk([](Type part) {
        return isContainerType(part) ? WalkResult::interrupt()
                                     : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The types of the operands, results and block arguments of `op`, and its own
/// if it is a function.
static SmallVector<Type> typesOf(Operation *op) {
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    types.push_back(function.getFunctionType());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  return types;
}

bool berth::hasSequences(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect<BerthDialect>())
    return false;
  DenseSet<Type> seen;
  auto visit = [&](Operation *op) {
    for (Type type : typesOf(op))
      if (seen.insert(type).second && mentionsContainer(type))
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

bool berth::hasSequenceOpsOnTensors(ModuleOp module) {
  auto visit = [](Operation *op) {
    return isSequenceOp(op) &&
                   llvm::any_of(typesOf(op), llvm::IsaPred<TensorType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

static LogicalResult checkUser(Operation *op) {
  if (isa<FromTableOp, ToTableOp>(op))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' is for Berth alone to write; take or return the sequence";
  bool forwardsValues = isSequenceOp(op) ||
                        isa_and_nonnull<func::FuncDialect>(op->getDialect()) ||
                        isa<BranchOpInterface, RegionBranchOpInterface,
                            RegionBranchTerminatorOpInterface, arith::SelectOp,
                            scf::ReduceReturnOp>(op);
  for (Type type : typesOf(op))
    if (mentionsContainer(type) &&
        !(forwardsValues && (isContainerType(type) || isa<FunctionType>(type))))
      return emitError(op->getLoc())
             << "Berth cannot follow a sequence through '" << op->getName()
             << "' as " << type
             << "; pass it through branches, loops and 'func' ops only";
  return success();
}

LogicalResult sequence::checkContainerUsers(ModuleOp module) {
  auto check = [](Operation *op) { return WalkResult(checkUser(op)); };
  return failure(module.walk(check).wasInterrupted());
}

/// Whether `container` is new slots, of which no op can set the one at `index`.
static bool isNeverSet(Value container, int64_t index, int64_t length) {
  return container.getDefiningOp<SlotsOp>() &&
         llvm::all_of(container.getUsers(), [&](Operation *user) {
           if (!isa<StoreOp>(user))
             return isa<BerthDialect>(user->getDialect());
           std::optional<int64_t> set =
               ContainerPosition::namedBy(user)->fromFirst(length);
           return set && set != index;
         });
}

/// What is known to be wrong with the position of `op`; empty if nothing is.
static std::string describeWrongPosition(Operation *op) {
  std::optional<ContainerPosition> position = ContainerPosition::namedBy(op);
  if (!position)
    return {};
  std::optional<int64_t> length = knownLength(position->container);
  std::optional<int64_t> index =
      length ? position->fromFirst(length) : std::nullopt;
  if (!index)
    return {};
  if (position->isInRange(*index, *length)) {
    if (isa<AtOp>(op) && isNeverSet(position->container, *index, *length))
      return llvm::formatv("slot {0} is read, and is never set", *index);
    return {};
  }
  int64_t last = position->mayBeLength ? *length : *length - 1;
  std::string range =
      llvm::formatv("it must be from {0} to {1}", -*length, last);
  return llvm::formatv("position {0} is out of range for a sequence of length "
                       "{1}: {2}",
                       *position->constant(), *length,
                       last < 0 ? "it has no element" : range);
}

LogicalResult sequence::checkPositions(ModuleOp module) {
  Program program(module);
  DenseSet<Block *> alwaysRun;
  bool isValid = true;
  for (const FunctionModel *model : llvm::reverse(program.calleesFirst())) {
    FunctionOpInterface function = model->function;
    if (function.isPublic() || llvm::any_of(model->calls, [&](Operation *call) {
          return alwaysRun.contains(call->getBlock());
        }))
      alwaysRun.insert(&function.front());
  }
  module.walk([&](Operation *op) {
    std::string problem = describeWrongPosition(op);
    if (problem.empty())
      return;
    if (alwaysRun.contains(op->getBlock())) {
      emitError(op->getLoc(), problem);
      isValid = false;
    } else {
      emitWarning(op->getLoc(),
                  problem + "; the program stops if it gets here");
    }
  });
  return success(isValid);
}
