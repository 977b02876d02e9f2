#include "Placement/Prepare/PerIteration.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/TripCounts.h"
#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"
#include "Placement/Prepare/ReplaceAllocs.h"
#include "Placement/Rewrite/ReservationWriter.h"
#include "Placement/Trace.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral sliceStep = "slicing per iteration";

/// The heap holds only as many buffers as there are threads, so past these
/// limits it is the smaller.
constexpr int64_t maxSlices = 64;
constexpr int64_t maxParallelBytes = int64_t(1) << 20;

namespace {
/// An allocation, and the loops whose iterations each get a slice for it.
struct SlicedAlloc {
  unsigned origin;
  memref::AllocOp alloc;
  /// The distance from one slice to the next.
  int64_t sliceBytes = 0;
  int64_t sliceCount = 1;
  Operation *outermostLoop = nullptr;
  /// The induction variables, those of the innermost loop first.
  SmallVector<ConstantInduction> inductions = {};
};

/// Chooses the allocations to slice. Each of its private functions returns why
/// the allocation cannot be sliced, or null.
class SliceChooser {
public:
  SliceChooser(const FunctionAnalyses &analyses,
               const StorageAssignment &assignment)
      : analyses(analyses), assignment(assignment), graph(analyses.graph) {}

  SmallVector<SlicedAlloc> run() {
    SmallVector<SlicedAlloc> chosen;
    for (auto [index, origin] : llvm::enumerate(analyses.pointsTo.origins())) {
      if (origin.kind != Origin::Kind::Allocation)
        continue;
      SlicedAlloc sliced{unsigned(index),
                         origin.value.getDefiningOp<memref::AllocOp>()};
      if (origin.tables.empty() && !graph.unorderedParentOf(sliced.alloc))
        continue;
      if (const char *reason = trySlicing(sliced))
        traceDeclined(sliceStep, sliced.alloc.getLoc(), reason);
      else
        chosen.push_back(std::move(sliced));
    }
    return chosen;
  }

private:
  /// Fills in the rest of `sliced`.
  const char *trySlicing(SlicedAlloc &sliced) {
    memref::AllocOp alloc = sliced.alloc;
    if (!placeableAllocOf(sliced.origin, analyses, assignment))
      return "it is no managed allocation whose size is known on entry";
    std::optional<int64_t> bytes =
        analyses.reservations.at(alloc).constantBytes();
    if (!bytes)
      return "its size has no constant bound";
    if (isTable(alloc))
      return "the entries of a table are followed only in an allocation";
    if (analyses.lifetimes.isReturned(sliced.origin))
      return "as a result, it would keep all the slices alive";
    int64_t alignment = analyses.alignmentOf(alloc);
    if (std::max(*bytes, alignment) > Policy::maxAlignment)
      return "its size or its alignment is too large";
    sliced.sliceBytes = llvm::alignTo(*bytes, alignment);

    ArrayRef<unsigned> tables =
        analyses.pointsTo.origins()[sliced.origin].tables;
    if (!analyses.lifetimes.outlivesNextInstance(sliced.origin))
      return tables.empty() ? addParallelLoops(sliced)
                            : "a table holds only one instance of it at a time";
    if (graph.unorderedParentOf(alloc))
      return "it outlives its next instance in an unordered region";
    if (tables.size() > 1)
      return "it is stored in several tables";
    return addFillingLoops(sliced, analyses.pointsTo.tables()[tables.front()]);
  }

  static const char *addLoop(SlicedAlloc &sliced, Operation *loop) {
    sliced.outermostLoop = loop;
    if (loop->hasAttr("mapping"))
      return "its loop may run on a device, which cannot reach the arena";
    std::optional<SmallVector<ConstantInduction>> inductions =
        constantInductionsOf(loop);
    if (!inductions)
      return "an op around it is no loop with constant index bounds";
    for (const ConstantInduction &induction : *inductions) {
      if (induction.count > maxSlices / sliced.sliceCount)
        return "its loops have more than 64 iterations";
      sliced.sliceCount *= induction.count;
      sliced.inductions.push_back(induction);
    }
    return nullptr;
  }

  /// Adds the parallel loops around the allocation.
  const char *addParallelLoops(SlicedAlloc &sliced) {
    for (Operation *op = sliced.alloc->getParentOp(); op != graph.function();
         op = op->getParentOp()) {
      if (graph.isSequential(op))
        continue;
      if (const char *reason = addLoop(sliced, op))
        return reason;
    }
    assert(sliced.outermostLoop && "an unordered region is not sequential");
    int64_t bytes = sliced.sliceCount * sliced.sliceBytes;
    int64_t &total = bytesByLoop[sliced.outermostLoop];
    if (total + bytes > maxParallelBytes)
      return "the slices of its loop would take more than 1 MiB";
    total += bytes;
    return nullptr;
  }

  /// Adds the loops that fill `table` with instances of the allocation.
  const char *addFillingLoops(SlicedAlloc &sliced,
                              const MemRefTable &table) const {
    if (table.allocations.size() > 1 || table.moves)
      return "its table is one of several, or is carried out of its scope";
    Value tableAlloc = table.allocations.front();
    Region *scope = tableAlloc.getParentRegion();
    Operation *op = sliced.alloc;
    if (!scope->isAncestor(op->getParentRegion()))
      return "it is made outside the scope of its table";
    for (;; op = op->getParentOp()) {
      if (graph.mayRepeat(op, op->getParentRegion()))
        return "branches between blocks repeat it";
      if (op->getParentRegion() == scope)
        break;
      if (isa<scf::IfOp, affine::AffineIfOp>(op->getParentOp()))
        continue;
      if (const char *reason = addLoop(sliced, op->getParentOp()))
        return reason;
    }
    if (!sliced.outermostLoop)
      return "no loop within the scope of its table repeats it";
    // With fewer entries than iterations, most of the buffers die early.
    auto type = cast<MemRefType>(tableAlloc.getType());
    if (!type.hasStaticShape() || sliced.sliceCount > type.getNumElements())
      return "its table may have fewer entries than there are iterations";
    return nullptr;
  }

  const FunctionAnalyses &analyses;
  const StorageAssignment &assignment;
  const FlowGraph &graph;
  /// The bytes of the slices so far, by their outermost parallel loop.
  DenseMap<Operation *, int64_t> bytesByLoop;
};
} // namespace

/// Drops the allocations whose table would still have heap buffers, which it
/// could not tell from slices.
static void dropSlicesInMixedTables(SmallVectorImpl<SlicedAlloc> &chosen,
                                    const PointsTo &pointsTo,
                                    const StorageAssignment &assignment) {
  OriginSet slicedOrigins;
  for (const SlicedAlloc &sliced : chosen)
    slicedOrigins.set(sliced.origin);
  DenseSet<unsigned> mixedTables;
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (origin.isOwned() && !slicedOrigins.test(index) &&
        assignment.choices[index].storage != StorageClass::Arena)
      mixedTables.insert_range(origin.tables);
  llvm::erase_if(chosen, [&](const SlicedAlloc &sliced) {
    bool isMixed = llvm::any_of(
        pointsTo.origins()[sliced.origin].tables,
        [&](unsigned table) { return mixedTables.contains(table); });
    if (isMixed)
      traceDeclined(sliceStep, sliced.alloc->getLoc(),
                    "its table also holds heap buffers");
    return isMixed;
  });
}

/// Allocates all the slices before the loops, and returns the view of one.
static Value writeSlice(const SlicedAlloc &sliced,
                        const FunctionAnalyses &analyses,
                        ReservationWriter &sizes) {
  memref::AllocOp alloc = sliced.alloc;
  ImplicitLocOpBuilder builder(alloc.getLoc(), sliced.outermostLoop);
  int64_t alignment = analyses.alignmentOf(alloc);
  auto type = MemRefType::get({sliced.sliceCount * sliced.sliceBytes},
                              builder.getI8Type(), AffineMap(), spaceOf(alloc));
  Value all = writeAlloc(builder, alloc.getLoc(), analyses.options.policy, type,
                         {}, alignment);
  marks::slot.set(all, sliced.sliceCount);

  sizes.checkSizes(alloc, analyses.reservations.at(alloc));
  builder.setInsertionPoint(alloc);
  auto constant = [&](int64_t number) {
    return sizes.materialize(analyses.sizes.context().constant(number));
  };
  Value offset = constant(0);
  int64_t stride = sliced.sliceBytes;
  for (const ConstantInduction &induction : sliced.inductions) {
    Value distance = builder.createOrFold<arith::SubIOp>(
        induction.variable, constant(induction.first));
    Value iteration = builder.createOrFold<arith::DivUIOp>(
        distance, constant(induction.step));
    offset = builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(iteration, constant(stride)),
        offset);
    stride *= induction.count;
  }
  Value slice = memref::ViewOp::create(builder, alloc.getType(), all, offset,
                                       alloc.getDynamicSizes());
  marks::frame.copy(alloc, slice);
  marks::instance.set(slice, alignment);
  return slice;
}

bool berth::slicePerIteration(const FunctionAnalyses &analyses,
                              const StorageAssignment &assignment) {
  SmallVector<SlicedAlloc> chosen = SliceChooser(analyses, assignment).run();
  dropSlicesInMixedTables(chosen, analyses.pointsTo, assignment);
  if (chosen.empty())
    return false;

  ReservationWriter sizes(analyses.graph.function());
  SmallVector<AllocReplacement> replacements;
  for (const SlicedAlloc &sliced : chosen) {
    traceStep(sliceStep, sliced.alloc->getLoc(),
              "it takes one of " + Twine(sliced.sliceCount) + " slices");
    replacements.emplace_back(sliced.origin,
                              writeSlice(sliced, analyses, sizes));
  }
  replaceAllocs(replacements, analyses.pointsTo, assignment);
  return true;
}
