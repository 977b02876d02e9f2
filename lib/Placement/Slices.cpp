// The iterations of a parallel loop may all run at once, and a table may hold a
// buffer from each iteration of any loop. If the iterations are few, each gets
// its own slice of one buffer.

#include "Analysis/Access.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Steps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// The heap holds only as many buffers as there are threads, so past these it
/// is the smaller.
constexpr int64_t maxIterations = 64;
constexpr int64_t maxParallelBytes = int64_t(1) << 20;

namespace {
struct Counter {
  Value variable;
  int64_t first, step, count;
};

/// The loops whose iterations each need an instance.
struct Nest {
  Operation *outermost = nullptr;
  SmallVector<Counter> counters;
  int64_t iterations = 1;

  bool add(Value variable, std::optional<int64_t> first,
           std::optional<int64_t> end, std::optional<int64_t> step) {
    int64_t span = 0;
    if (!variable.getType().isIndex() || !first || !end || step <= 0 ||
        first < 0 || llvm::SubOverflow(*end, *first, span) || span <= 0)
      return false;
    int64_t count = llvm::divideCeilSigned(span, *step);
    counters.push_back({variable, *first, *step, count});
    return count <= maxIterations && (iterations *= count) <= maxIterations;
  }

  bool add(Operation *op) {
    outermost = op;
    // Its iterations may run on a device, which cannot reach the arena.
    if (op->hasAttr("mapping"))
      return false;
    if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
      auto constant = [](AffineMap map) {
        return map.isSingleConstant()
                   ? std::optional(map.getSingleConstantResult())
                   : std::nullopt;
      };
      return llvm::all_of(llvm::seq(loop.getNumDims()), [&](unsigned i) {
        return add(loop.getIVs()[i], constant(loop.getLowerBoundMap(i)),
                   constant(loop.getUpperBoundMap(i)), loop.getSteps()[i]);
      });
    }
    if (!isa<scf::ForOp, scf::ParallelOp, scf::ForallOp, affine::AffineForOp>(
            op))
      return false;
    auto loop = cast<LoopLikeOpInterface>(op);
    auto variables = loop.getLoopInductionVars();
    auto firsts = loop.getLoopLowerBounds(), ends = loop.getLoopUpperBounds(),
         steps = loop.getLoopSteps();
    return variables && firsts && ends && steps &&
           llvm::all_of(llvm::seq(variables->size()), [&](size_t i) {
             return add((*variables)[i], getConstantIntValue((*firsts)[i]),
                        getConstantIntValue((*ends)[i]),
                        getConstantIntValue((*steps)[i]));
           });
  }
};
} // namespace

static std::optional<Nest> parallelNest(Operation *op, const FlowGraph &graph) {
  Nest nest;
  while ((op = op->getParentOp()) != graph.function())
    if (!graph.isSequential(op) && !nest.add(op))
      return std::nullopt;
  return nest.outermost ? std::optional(nest) : std::nullopt;
}

/// Only where the table has an entry for each iteration: otherwise most of the
/// buffers die early.
static std::optional<Nest> fillingNest(Operation *op, const Table &family,
                                       const FlowGraph &graph) {
  Value table = family.allocations.front();
  auto type = cast<MemRefType>(table.getType());
  Region *scope = table.getParentRegion();
  if (family.allocations.size() > 1 || family.moves ||
      !scope->isAncestor(op->getParentRegion()) || !type.hasStaticShape())
    return std::nullopt;
  Nest nest;
  for (; op->getParentRegion() != scope; op = op->getParentOp())
    if (graph.mayRepeat(op, op->getParentRegion()) ||
        (!isa<scf::IfOp, affine::AffineIfOp>(op->getParentOp()) &&
         !nest.add(op->getParentOp())))
      return std::nullopt;
  if (!nest.outermost || graph.mayRepeat(op, scope) ||
      nest.iterations > type.getNumElements())
    return std::nullopt;
  return nest;
}

static Value writeSlice(memref::AllocOp alloc, const Nest &nest, int64_t stride,
                        Facts &facts) {
  ImplicitLocOpBuilder builder(alloc.getLoc(), nest.outermost);
  IntegerAttr alignment = builder.getI64IntegerAttr(facts.alignmentOf(alloc));
  auto whole = writeAlloc(builder, alloc.getLoc(), facts.options.policy,
                          MemRefType::get({nest.iterations * stride},
                                          builder.getI8Type(), AffineMap(),
                                          spaceOf(alloc)),
                          {}, alignment.getInt());
  whole->setAttr(marks::slot, builder.getI64IntegerAttr(nest.iterations));

  facts.extents.hold(alloc);
  builder.setInsertionPoint(alloc);
  auto constant = [&](int64_t number) {
    return facts.extents.formulas.constant(number);
  };
  Value offset = constant(0);
  for (const Counter &counter : nest.counters) {
    Value trip = builder.createOrFold<arith::DivUIOp>(
        builder.createOrFold<arith::SubIOp>(counter.variable,
                                            constant(counter.first)),
        constant(counter.step));
    offset = builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(trip, constant(stride)), offset);
    stride *= counter.count;
  }
  auto slice = memref::ViewOp::create(builder, alloc.getType(), whole, offset,
                                      alloc.getDynamicSizes());
  if (Attribute callee = alloc->getAttr(marks::frame))
    slice->setAttr(marks::frame, callee);
  slice->setAttr(marks::instance, alignment);
  return slice;
}

bool berth::sliceByIteration(Facts &facts, const Decision &decision) {
  struct Slicing {
    unsigned origin;
    memref::AllocOp alloc;
    Nest nest;
    int64_t stride;
  };
  SmallVector<Slicing> slicings;
  DenseMap<Operation *, int64_t> bytesOfLoops;
  for (auto [index, origin] : llvm::enumerate(facts.pointsTo.origins())) {
    memref::AllocOp alloc = facts.placeable(index, decision);
    std::optional<int64_t> bytes =
        alloc ? facts.extents.of(alloc)->bytes() : std::nullopt;
    // The entries of a table are followed only if it is an allocation.
    // A result would keep all the slices alive.
    if (!bytes || isTable(alloc) || facts.lifetimes.isReturned(index) ||
        *bytes > Policy::maxAlignment ||
        facts.alignmentOf(alloc) > Policy::maxAlignment)
      continue;
    int64_t stride = llvm::alignTo(*bytes, facts.alignmentOf(alloc));
    std::optional<Nest> nest;
    if (facts.lifetimes.outlivesNextInstance(index)) {
      if (origin.tables.size() == 1 && !facts.graph.unorderedParentOf(alloc))
        nest = fillingNest(alloc, facts.pointsTo.tables()[origin.tables[0]],
                           facts.graph);
    } else if (origin.tables.empty()) {
      nest = parallelNest(alloc, facts.graph);
      if (!nest)
        continue;
      int64_t &total = bytesOfLoops[nest->outermost];
      if (total + nest->iterations * stride > maxParallelBytes)
        continue;
      total += nest->iterations * stride;
    }
    if (nest)
      slicings.push_back({unsigned(index), alloc, *nest, stride});
  }
  // A table that still has heap buffers must have no slices, which it could not
  // tell from them.
  OriginSet sliced;
  for (const Slicing &one : slicings)
    sliced.set(one.origin);
  DenseSet<unsigned> mixed;
  for (auto [index, origin] : llvm::enumerate(facts.pointsTo.origins()))
    if (!sliced.test(index) && origin.isOwned() &&
        decision.fates[index].kind != Fate::Kind::Arena)
      mixed.insert_range(origin.tables);

  Replacements replacements;
  for (const Slicing &one : slicings)
    if (llvm::none_of(facts.pointsTo.origins()[one.origin].tables,
                      [&](unsigned table) { return mixed.contains(table); }))
      replacements.add(one.origin,
                       writeSlice(one.alloc, one.nest, one.stride, facts));
  return replacements.apply(facts, decision);
}
