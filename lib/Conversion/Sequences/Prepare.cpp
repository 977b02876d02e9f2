// What is done to sequences while their elements are still tensors.

#include "Builders/StockOps.h"
#include "Conversion/Sequences/Sequence.h"
#include "Conversion/Sequences/Steps.h"
#include "Dialect/Known.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Inline.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

static bool containsRow(Type type) {
  return type
      .walk([](Type part) {
        return isRowType(part) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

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
      if (seen.insert(type).second && containsRow(type))
        return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

/// Rows are counted, so each op that has one must say where it goes.
static LogicalResult checkUser(Operation *op) {
  if (isa<FromTableOp, ToTableOp>(op))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' is for Berth alone to write; take or return the sequence";
  bool passesRows = isSequenceOp(op) ||
                    isa_and_nonnull<func::FuncDialect>(op->getDialect()) ||
                    isa<BranchOpInterface, RegionBranchOpInterface,
                        RegionBranchTerminatorOpInterface, arith::SelectOp,
                        scf::ReduceReturnOp>(op);
  for (Type type : typesOf(op))
    if (containsRow(type) &&
        !(passesRows && (isRowType(type) || isa<FunctionType>(type))))
      return emitError(op->getLoc())
             << "Berth cannot follow a sequence through '" << op->getName()
             << "' as " << type
             << "; pass it through branches, loops and 'func' ops only";
  return success();
}

/// Folds the dialect's ops, and the arithmetic that their positions come from.
static void fold(ModuleOp module) {
  SetVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isSequenceOp(op))
      ops.insert(op);
  });
  for (size_t i = 0; i < ops.size(); ++i)
    for (Value operand : ops[i]->getOperands())
      if (Operation *op = operand.getDefiningOp();
          op && operand.getType().isIntOrIndex() &&
          (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) ||
           isa<tensor::ExtractOp>(op)))
        ops.insert(op);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps)
      .enableConstantCSE(false)
      .setScope(&module.getBodyRegion());
  (void)applyOpPatternsGreedily(ops.getArrayRef(), {}, config);
}

static void expand(ConstructOp construct) {
  ImplicitLocOpBuilder builder(construct.getLoc(), construct);
  Value seq = EmptyOp::create(builder, construct.getType());
  for (Value element : construct.getElements())
    seq = InsertOp::create(builder, seq.getType(), element, seq,
                           /*position=*/Value());
  construct.replaceAllUsesWith(seq);
  construct.erase();
}

/// Moves `op` up to just before `target`, if its position can be had there.
static void hoist(Operation *op, Operation *target) {
  if (!target->isBeforeInBlock(op))
    return;
  Operation *maker = Position::of(op)->value
                         ? Position::of(op)->value.getDefiningOp()
                         : nullptr;
  if (maker && maker->getBlock() == op->getBlock() &&
      !maker->isBeforeInBlock(target)) {
    if (!maker->hasTrait<OpTrait::ConstantLike>())
      return;
    if (maker == target)
      target = maker->getNextNode();
    if (target == op)
      return;
    maker->moveBefore(target);
  }
  op->moveBefore(target);
}

/// Only the last use of a sequence can change it in place, and only an element
/// that it has let go of can be written in place. So reads go before a change,
/// and an `erase` right after the reads.
static void reorderUses(Value seq) {
  llvm::MapVector<Block *, SmallVector<Operation *>> usersIn;
  for (Operation *user : llvm::to_vector(seq.getUsers())) {
    if (isa<LengthOp>(user)) {
      OpBuilder builder(seq.getContext());
      builder.setInsertionPointAfterValue(seq);
      user->moveBefore(builder.getBlock(), builder.getInsertionPoint());
    } else if (isa<SeqType>(seq.getType())) {
      usersIn[user->getBlock()].push_back(user);
    }
  }
  for (auto &[block, users] : usersIn) {
    llvm::sort(users, std::mem_fn(&Operation::isBeforeInBlock));
    auto *change = llvm::find_if(users, llvm::IsaPred<InsertOp, EraseOp>);
    if (change == users.end())
      continue;
    if (change != users.begin() && isa<EraseOp>(*change) &&
        isa<AtOp>(change[-1]))
      hoist(*change, change[-1]->getNextNode());
    for (Operation *user : llvm::make_range(change, users.end()))
      if (isa<AtOp>(user))
        hoist(user, *change);
  }
}

/// A pool, and each choice between a copy and a move, is of one function. So a
/// callee that has a row, or that makes an element, is worth inlining.
static bool servesSequences(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  auto makesElement = [](Operation *call) {
    return llvm::any_of(call->getUses(), [](OpOperand &use) {
      return isa<ShapedType>(use.get().getType()) &&
             isa<InsertOp, StoreOp, ConstructOp>(use.getOwner());
    });
  };
  return llvm::any_of(function.getArgumentTypes(), isRowType) ||
         llvm::any_of(function.getResultTypes(), isRowType) ||
         llvm::any_of(model.calls, makesElement);
}

static FailureOr<SteadyArguments> findSteady(ModuleOp module,
                                             const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  SteadyArguments steady;
  module.walk([&](func::FuncOp function) {
    BitVector donated = function == *entry
                            ? donatedArguments(*entry, options)
                            : BitVector(function.getNumArguments());
    for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
      if (function.isPublic() && isa<TensorType>(type) && !donated[i] &&
          !function.getArgAttr(
              i, bufferization::BufferizationDialect::kWritableAttrName))
        steady.insert({function, i});
  });
  return steady;
}

FailureOr<SteadyArguments>
berth::prepareSequences(ModuleOp module, const CompileOptions &options) {
  if (module.walk([](Operation *op) { return WalkResult(checkUser(op)); })
          .wasInterrupted())
    return failure();
  fold(module);
  if (failed(sequence::checkPositions(module)) ||
      failed(sequence::convertBoundaries(module)))
    return failure();
  if (options.level != OptLevel::O0 &&
      inlineCalls(module, Program(module), servesSequences))
    fold(module);

  module.walk([](Operation *op) {
    if (auto construct = dyn_cast<ConstructOp>(op))
      expand(construct);
    else if (auto split = dyn_cast<SplitOp>(op))
      sequence::expandSplit(split);
    else if (auto select = dyn_cast<arith::SelectOp>(op);
             select && isRow(select))
      turnIntoBranch(select);
  });
  SetVector<Value> rows;
  module.walk([&](Operation *op) {
    rows.insert_range(llvm::make_filter_range(op->getOperands(), isRow));
  });
  llvm::for_each(rows, reorderUses);
  return findSteady(module, options);
}
