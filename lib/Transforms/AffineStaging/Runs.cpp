#include "Transforms/AffineStaging/Runs.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/Limits.h"
#include "Analysis/Spread.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

constexpr size_t maxNests = 16;

static bool isNest(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.hasPureBufferSemantics();
  return isa<affine::AffineForOp>(op) &&
         llvm::none_of(op->getResults(), isMemRef);
}

static llvm::SetVector<Value> valuesUsedBy(Operation *op) {
  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

/// The buffers of a function that a task may work on while it runs.
using Contended = DenseMap<const FunctionModel *, OriginSet>;

static Contended findContended(const Program &program) {
  Contended contended;
  if (llvm::none_of(program.functions(), [](const FunctionModel &model) {
        return llvm::any_of(model.graph->ops(), [](Operation *op) {
          return isTask(op) || llvm::any_of(op->getResultTypes(), isSignal);
        });
      }))
    return contended;
  for (const FunctionModel *model : llvm::reverse(program.calleesFirst())) {
    OriginSet own;
    for (auto [index, origin] : llvm::enumerate(model->pointsTo->origins())) {
      auto isGivenContended = [&](Operation *call) {
        const FunctionModel *caller = program.modelAround(call);
        return !caller ||
               caller->pointsTo
                   ->originsOf(call->getOperand(origin.argumentNumber()))
                   .intersects(contended[caller]);
      };
      if (origin.isExposed() || origin.kind == Origin::Kind::Global ||
          origin.kind == Origin::Kind::Unknown ||
          (origin.kind == Origin::Kind::Argument &&
           llvm::any_of(model->calls, isGivenContended)))
        own.set(index);
    }
    contended[model] = std::move(own);
  }
  return contended;
}

namespace {
class RunFinder {
public:
  RunFinder(const FunctionModel &model, StringRef obstacle, OriginSet contended,
            int64_t capacity, std::vector<Run> &runs)
      : model(model), obstacle(obstacle), contended(std::move(contended)),
        capacity(capacity), runs(runs),
        layout(DataLayout::closest(model.function)) {}

  void search(Operation *parent) {
    for (Region &region : parent->getRegions())
      for (Block &block : region)
        search(block);
  }

private:
  using Nests = decltype(Run::nests);

  void search(Block &block) {
    Nests run;
    SmallVector<Operation *> between;
    auto close = [&] {
      if (!run.empty())
        runs.push_back({std::exchange(run, {}), Ceilings()});
      between.clear();
    };
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (!isNest(&op) && !run.empty() && canPrecede(&op, run)) {
        between.push_back(&op);
      } else if (!isNest(&op) || !isFreeToStage(&op)) {
        close();
        if (isa<affine::AffineParallelOp>(op))
          remark(&op, "its iterations may run at once");
        else if (!isNest(&op) && !isa<FunctionOpInterface>(op) &&
                 !op.hasTrait<OpTrait::SymbolTable>())
          search(&op);
      } else {
        if (run.size() == maxNests || !isApart(&op, run))
          close();
        for (Operation *early : std::exchange(between, {}))
          early->moveBefore(run.front());
        run.push_back(&op);
      }
    }
    close();
  }

  static void remark(Operation *nest, StringRef reason) {
    emitRemark(nest->getLoc())
        << "this '" << nest->getName() << "' stays in slow memory: " << reason;
  }

  /// A write-back may store an element's old value over a task's new one.
  bool writesContended(Operation *nest) const {
    auto stopAtWriter = [&](Operation *op) {
      return WalkResult(failure(
          !isMemoryEffectFree(op) &&
          llvm::any_of(op->getOpOperands(), [&](OpOperand &use) {
            return isMemRef(use.get()) && mayWrite(use) &&
                   model.pointsTo->originsOf(use.get()).intersects(contended);
          })));
    };
    return !contended.empty() && nest->walk(stopAtWriter).wasInterrupted();
  }

  bool isFreeToStage(Operation *nest) const {
    StringRef reason = obstacle;
    if (writesContended(nest))
      reason = "it writes a buffer that a task may work on meanwhile";
    if (Operation *parent = model.graph->unorderedParentOf(nest);
        parent && parent != nest)
      reason = "the region that it lies in may run more than once at a time";
    if (!reason.empty())
      remark(nest, reason);
    return reason.empty();
  }

  bool canPrecede(Operation *op, const Nests &run) const {
    bool isSmall =
        isa<memref::AllocOp, memref::AllocaOp>(op) &&
        staticBytes(op->getResultTypes()[0], layout).value_or(INT64_MAX) <=
            capacity;
    return !op->getNumRegions() && !endsBlock(op) && (isSmall || isPure(op)) &&
           llvm::none_of(op->getOperands(), [&](Value operand) {
             return llvm::is_contained(run, operand.getDefiningOp());
           });
  }

  /// Two views of one buffer would send the whole run down the slow path.
  bool isApart(Operation *nest, const Nests &run) const {
    auto own = llvm::filter_to_vector(valuesUsedBy(nest), isMemRef);
    for (Operation *earlier : run)
      for (Value other : valuesUsedBy(earlier))
        for (Value memref : own)
          if (isMemRef(other) && memref != other &&
              model.pointsTo->originsOf(memref).intersects(
                  model.pointsTo->originsOf(other)))
            return false;
    return true;
  }

  const FunctionModel &model;
  StringRef obstacle;
  OriginSet contended;
  int64_t capacity;
  std::vector<Run> &runs;
  DataLayout layout;
};
} // namespace

static void findCeilings(const FlowGraph &graph, MutableArrayRef<Run> runs) {
  Formulas formulas(graph.function());
  Limits limits(graph, formulas);
  for (Run &run : runs) {
    auto add = [&](Value value, int64_t dimension) {
      // The result of a nest is replaced when that is staged.
      if (value.getDefiningOp<affine::AffineForOp>())
        return;
      if (std::optional<int64_t> most = limits.maximumOf({value, dimension}))
        run.ceilings[{value, dimension}] = *most;
    };
    for (Operation *nest : run.nests) {
      for (Value value : valuesUsedBy(nest)) {
        if (value.getType().isIndex())
          add(value, -1);
        auto type = dyn_cast<MemRefType>(value.getType());
        for (int64_t i = 0; type && i < type.getRank(); ++i)
          if (type.isDynamicDim(i))
            add(value, i);
      }
    }
  }
}

std::vector<Run> staging::findRuns(const Program &program, int64_t capacity) {
  // Such a function cannot be given a part of its caller's arena.
  DenseMap<const FunctionModel *, StringRef> obstacles;
  for (const FunctionModel *model : llvm::reverse(program.calleesFirst())) {
    StringRef reason = obstacles.lookup(model);
    if (model->recursive)
      reason = "it is reached through a recursion";
    if (model->referencedOtherwise)
      reason = "it is reached other than by direct calls";
    for (Operation *call : model->calls)
      if (const FunctionModel *caller = program.modelAround(call);
          !caller || caller->graph->unorderedParentOf(call))
        reason = "it is reached from a region that may run more than once at a "
                 "time";
    if (reason.empty())
      continue;
    obstacles[model] = reason;
    for (const FunctionModel *callee : model->callees)
      obstacles.try_emplace(callee, reason);
  }

  Contended contended = findContended(program);
  std::vector<Run> runs;
  for (const FunctionModel &model : program.functions()) {
    size_t first = runs.size();
    RunFinder(model, obstacles.lookup(&model), contended.lookup(&model),
              capacity, runs)
        .search(model.function);
    if (first < runs.size())
      findCeilings(*model.graph, MutableArrayRef(runs).drop_front(first));
  }
  return runs;
}
