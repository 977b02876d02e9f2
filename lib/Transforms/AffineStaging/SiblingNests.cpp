#include "Transforms/AffineStaging/SiblingNests.h"

#include "Analysis/Access.h"
#include "Analysis/Labels.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/SizeAnalysis.h"
#include "Analysis/Views.h"
#include "Transforms/AffineStaging/NestEligibility.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// The most nests that are staged together.
constexpr size_t maxSiblingNests = 16;

static bool isNest(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.hasPureBufferSemantics();
  return isa<affine::AffineForOp>(op) &&
         llvm::none_of(op->getResults(), isMemRef);
}

/// The operands of `op`, and the values from outside that its regions use.
static llvm::SetVector<Value> valuesUsedBy(Operation *op) {
  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return used;
}

static void remarkNotStaged(Operation *nest, StringRef reason) {
  emitRemark(nest->getLoc())
      << "this '" << nest->getName() << "' stays in slow memory: " << reason;
}

namespace {
class SiblingNestFinder {
public:
  SiblingNestFinder(const FunctionModel &function,
                    const NestEligibility &eligibility, int64_t capacity,
                    std::vector<SiblingNests> &found)
      : function(function), eligibility(eligibility), capacity(capacity),
        found(found), layout(DataLayout::closest(function.function)) {}

  void searchRegionsOf(Operation *parent) {
    for (Region &region : parent->getRegions())
      for (Block &block : region)
        searchBlock(block);
  }

private:
  void searchBlock(Block &block) {
    SmallVector<Operation *, 2> nests;
    // The ops after the last of `nests` that can move before the first.
    SmallVector<Operation *> movable;
    auto finishSiblings = [&] {
      if (!nests.empty())
        found.push_back({std::exchange(nests, {}), SizeMaxima()});
      movable.clear();
    };
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (!isNest(&op)) {
        if (!nests.empty() && canMoveBefore(&op, nests)) {
          movable.push_back(&op);
        } else {
          finishSiblings();
          searchOtherOp(&op);
        }
        continue;
      }
      if (StringRef obstacle = eligibility.obstacleFor(&op, function);
          !obstacle.empty()) {
        remarkNotStaged(&op, obstacle);
        finishSiblings();
        continue;
      }
      if (!canJoin(&op, nests))
        finishSiblings();
      for (Operation *between : std::exchange(movable, {}))
        between->moveBefore(nests.front());
      nests.push_back(&op);
    }
    finishSiblings();
  }

  void searchOtherOp(Operation *op) {
    if (isa<affine::AffineParallelOp>(op))
      remarkNotStaged(op, "its iterations may run at once");
    else if (!isa<FunctionOpInterface>(op) &&
             !op->hasTrait<OpTrait::SymbolTable>())
      searchRegionsOf(op);
  }

  bool isSmallAllocation(Operation *op) const {
    if (!isa<memref::AllocOp, memref::AllocaOp>(op))
      return false;
    std::optional<int64_t> bytes = staticBytes(op->getResultTypes()[0], layout);
    return bytes && *bytes <= capacity;
  }

  bool canMoveBefore(Operation *op, ArrayRef<Operation *> nests) const {
    if (op->getNumRegions() || endsBlock(op))
      return false;
    if (!isPure(op) && !isSmallAllocation(op))
      return false;
    return llvm::none_of(op->getOperands(), [&](Value operand) {
      return llvm::is_contained(nests, operand.getDefiningOp());
    });
  }

  /// Whether `nest` is staged together with `nests`. It is not if they use two
  /// different views of one buffer, for which the test for overlap might send
  /// all of them down the slow path.
  bool canJoin(Operation *nest, ArrayRef<Operation *> nests) const {
    if (nests.size() == maxSiblingNests)
      return false;
    const PointsTo &pointsTo = *function.pointsTo;
    auto ownMemRefs = llvm::filter_to_vector(valuesUsedBy(nest), isMemRef);
    for (Operation *earlier : nests) {
      for (Value other : valuesUsedBy(earlier)) {
        auto isOtherView = [&](Value own) {
          return own != other &&
                 pointsTo.originsOf(own).intersects(pointsTo.originsOf(other));
        };
        if (!isMemRef(other) || llvm::none_of(ownMemRefs, isOtherView))
          continue;
        LDBG() << labelOf(nest) << " is staged apart from " << labelOf(earlier)
               << ": it uses another view of " << labelOf(other);
        return false;
      }
    }
    return true;
  }

  const FunctionModel &function;
  const NestEligibility &eligibility;
  int64_t capacity;
  std::vector<SiblingNests> &found;
  DataLayout layout;
};
} // namespace

static SizeMaxima findMaxima(ArrayRef<Operation *> nests, SizeAnalysis &sizes) {
  SizeMaxima maxima;
  auto add = [&](ValueOrDim size) {
    if (std::optional<int64_t> maximum = sizes.maximumOf(size))
      maxima[size] = *maximum;
  };
  for (Operation *nest : nests) {
    for (Value value : valuesUsedBy(nest)) {
      // The result of a nest is replaced when that nest is staged.
      if (value.getDefiningOp<affine::AffineForOp>())
        continue;
      if (value.getType().isIndex())
        add(value);
      if (auto type = dyn_cast<MemRefType>(value.getType()))
        for (int64_t dimension = 0; dimension < type.getRank(); ++dimension)
          if (type.isDynamicDim(dimension))
            add({value, dimension});
    }
  }
  return maxima;
}

std::vector<SiblingNests> staging::findSiblingNests(const Program &program,
                                                    int64_t capacity,
                                                    FunctionOpInterface entry,
                                                    ArrayRef<Bound> bounds) {
  NestEligibility eligibility(program);
  std::vector<SiblingNests> found;
  for (const FunctionModel &function : program.functions()) {
    size_t first = found.size();
    SiblingNestFinder(function, eligibility, capacity, found)
        .searchRegionsOf(function.function);
    if (first == found.size())
      continue;
    // The module's own calls of the entry function need not keep the bounds.
    bool isBounded =
        !bounds.empty() && function.function == entry && function.calls.empty();
    SizeAnalysis sizes(function.function,
                       isBounded ? bounds : ArrayRef<Bound>());
    for (SiblingNests &siblings : llvm::drop_begin(found, first)) {
      siblings.maxima = findMaxima(siblings.ops, sizes);
      siblings.areMaximaStated = isBounded && !siblings.maxima.empty();
    }
  }
  return found;
}

#undef DEBUG_TYPE
