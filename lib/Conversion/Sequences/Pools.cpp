#include "Conversion/Sequences/Pools.h"

#include "Analysis/Sizes/TripCounts.h"
#include "Conversion/Sequences/Lengths.h"
#include "Conversion/Sequences/Runtime/BlockLayout.h"
#include "Support/Interval.h"
#include "Support/LiveBytes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

/// A bound that nobody stated may be far above what any run needs.
constexpr int64_t maxUnstatedPoolBytes = int64_t(64) << 20;

constexpr StringLiteral boundOrCapHint =
    "give --bound for the argument that sets it, or cap it with 'arith.minui'";

static int64_t totalBytesOf(ArrayRef<SequencePool::SizeClass> classes) {
  int64_t bytes = 0;
  for (auto [blockBytes, blocks] : classes)
    bytes = saturatingAdd(bytes, saturatingMultiply(blockBytes, blocks));
  return bytes;
}

static int64_t maxOverlapOf(ArrayRef<Interval> intervals) {
  LiveBytes live;
  for (Interval interval : intervals)
    live.add(interval.begin, interval.end, 1);
  return live.peak().load;
}

/// The points from the definition of the first of `values` to the last use of
/// any. With `usesConsume`, an op that has one as its operand takes it over, so
/// the interval ends before that op.
static Interval liveIntervalOf(ArrayRef<Value> values, bool usesConsume,
                               const FlowGraph &graph) {
  Value first = values.front();
  Region *region = first.getParentRegion();
  Interval live{graph.definitionOf(first), graph.definitionOf(first) + 1};
  for (Value value : values) {
    for (Operation *user : value.getUsers()) {
      Operation *outer = region->findAncestorOpInRegion(*user);
      if (outer->getBlock() != first.getParentBlock())
        return {graph.pointsOf(&region->front()).first,
                graph.pointsOf(&region->back()).last + 1};
      PointRange points = graph.pointsOf(outer);
      int64_t end = points.last + 1;
      if (usesConsume)
        end = outer == user ? points.first : points.last;
      live.end = std::max(live.end, end);
    }
  }
  return live;
}

namespace {
/// Finds the pool that one alias class would need.
class PoolSizer {
public:
  PoolSizer(const ContainerClass &aliasClass, const FlowGraph &graph,
            const ElementDecisions &elements, SizeAnalysis &sizes,
            const Policy &policy)
      : aliasClass(aliasClass), graph(graph), elements(elements), sizes(sizes),
        layout(aliasClass.scalarType(), graph.function(), policy) {}

  /// Fills in `pool`, or returns why there can be none.
  std::optional<SequenceHeapReason> run() {
    if (std::optional<SequenceHeapReason> refusal = findInsertionPoint())
      return refusal;
    LengthBound bound = boundLength(aliasClass, scope(), graph, sizes);
    if (bound.length == unbounded)
      return {{"its length has no bound", boundOrCapHint, bound.cause}};
    pool.maxLength = bound.length;
    isTight = bound.startsEmpty;
    findSites();
    for (const ElementSite &site : sites)
      if (site.bytes == unbounded)
        return {
            {"the size of an element has no bound", boundOrCapHint, site.op}};
    chooseSizeClasses();
    llvm::replace(pool.maxShape, unbounded, ShapedType::kDynamic);
    return std::nullopt;
  }

  int64_t bytes() const { return totalBytesOf(pool.sizeClasses); }

  SequencePool pool;
  /// Whether no loop and no dynamic size is part of the bounds.
  bool isTight = true;
  /// Whether each element that holds its data has a static shape.
  bool hasStaticElements = true;

private:
  /// An op that makes element blocks.
  struct ElementSite {
    Operation *op;
    int64_t maxBlocks;
    /// The bytes of a block. A copy of another element has none at first.
    std::optional<int64_t> bytes;
  };

  Block *scope() const { return pool.insertionPoint->getBlock(); }

  std::optional<SequenceHeapReason> findInsertionPoint() {
    SmallVector<Operation *> ops = aliasClass.ops;
    for (Value container : aliasClass.containers) {
      Operation *op = container.getDefiningOp();
      ops.push_back(op ? op : &container.getParentBlock()->front());
      llvm::append_range(ops, container.getUsers());
    }
    if (!llvm::all_of(ops,
                      [&](Operation *op) { return graph.isReachable(op); }))
      return {{"it is never reached"}};
    pool.insertionPoint = graph.commonDominatorOf(ops);
    for (Operation *op : ops)
      if (Operation *parent = graph.nearestUnorderedParentOf(op);
          parent && !parent->isProperAncestor(pool.insertionPoint))
        return {{"it is used in an op that may run in parallel",
                 "concatenate it first, and use slices of that", parent}};
    return std::nullopt;
  }

  /// Widens `pool.maxShape` to cover an element of `shape`.
  void coverShape(ArrayRef<int64_t> shape) {
    pool.maxShape.resize(std::max(pool.maxShape.size(), shape.size()));
    for (auto [bound, size] : llvm::zip(pool.maxShape, shape))
      bound = std::max(bound, ShapedType::isDynamic(size) ? unbounded : size);
  }

  int64_t blockBytesFor(ArrayRef<int64_t> shape, bool holdsData) const {
    int64_t dataBytes = holdsData ? layout.stride : 0;
    for (int64_t size : shape)
      dataBytes = saturatingMultiply(dataBytes, size);
    return saturatingAdd(layout.dataOffset(shape.size()),
                         llvm::alignTo(dataBytes, layout.alignment));
  }

  int64_t maxExecutionsOf(Operation *op) {
    return constantMaxExecutionsOf(op, scope(), graph, sizes)
        .value_or(unbounded);
  }

  /// Adds `op` as a site that makes a block for `memref` each time that it
  /// runs.
  void addSite(Operation *op, Value memref, bool holdsData) {
    auto type = cast<MemRefType>(memref.getType());
    SmallVector<int64_t> shape;
    for (int64_t i = 0; i < type.getRank(); ++i)
      shape.push_back(saturatingMaximumOf({memref, i}, sizes));
    coverShape(shape);
    isTight &= type.hasStaticShape();
    hasStaticElements &= type.hasStaticShape() || !holdsData;
    sites.push_back({op, maxExecutionsOf(op), blockBytesFor(shape, holdsData)});
  }

  void addSiteIfAny(Operation *op) {
    if (auto from = dyn_cast<FromTableOp>(op)) {
      auto type = cast<MemRefType>(from.getTable().getType().getElementType());
      coverShape(type.getShape());
      sites.push_back({op, saturatingMaximumOf({from.getTable(), 0}, sizes),
                       layout.dataOffset(type.getRank())});
    } else if (elements.allocations.contains(op)) {
      InPlaceAllocation::Kind kind = elements.allocations.lookup(op).kind;
      if (kind == InPlaceAllocation::Kind::New)
        addSite(op, op->getResult(0), /*holdsData=*/true);
      else if (kind == InPlaceAllocation::Kind::Unshared)
        sites.push_back({op, maxExecutionsOf(op), std::nullopt});
    } else if (makesOwnBlock(op)) {
      addSite(op, op->getOperand(0),
              elements.sources.at(op).kind == ElementSource::Kind::Copied);
    }
  }

  /// Whether `op` is an `insert` or a `store` that shares no block.
  bool makesOwnBlock(Operation *op) const {
    return elements.sources.contains(op) &&
           elements.sources.at(op).kind != ElementSource::Kind::Shared;
  }

  void findSites() {
    for (Operation *op : aliasClass.ops)
      addSiteIfAny(op);
    for (ElementSite &site : sites) {
      isTight &= site.maxBlocks == 1;
      if (site.bytes)
        continue;
      // A copy of an element is no larger than the largest element.
      auto type = cast<MemRefType>(site.op->getResult(0).getType());
      SmallVector<int64_t> shape(type.getRank(), 1);
      for (auto [size, typed, bound] :
           llvm::zip(shape, type.getShape(), pool.maxShape))
        size = ShapedType::isDynamic(typed) ? bound : typed;
      site.bytes = blockBytesFor(shape, /*holdsData=*/true);
    }
  }

  int64_t maxLiveTables() const {
    return maxOverlapOf(
        llvm::map_to_vector(aliasClass.containers, [&](Value container) {
          return liveIntervalOf(container, /*usesConsume=*/true, graph);
        }));
  }

  /// The most elements that ops hold at once, whether a table has them or not.
  int64_t maxHeldElements() const {
    SmallVector<Interval> intervals;
    for (Operation *op : aliasClass.ops) {
      auto found = elements.aliases.find(op);
      int64_t point = graph.pointsOf(op).first;
      if (found != elements.aliases.end() && found->second.isConfined)
        intervals.push_back(
            liveIntervalOf(found->second.values, /*usesConsume=*/false, graph));
      else if (makesOwnBlock(op))
        intervals.push_back({point, point + 1});
    }
    return maxOverlapOf(intervals);
  }

  /// Gives each size of element a class of its own, unless one class for all
  /// takes fewer bytes.
  void chooseSizeClasses() {
    int64_t tables = maxLiveTables();
    int64_t maxLive = saturatingAdd(saturatingMultiply(tables, pool.maxLength),
                                    maxHeldElements());
    std::map<int64_t, int64_t> blocksBySize;
    SequencePool::SizeClass single;
    for (const ElementSite &site : sites) {
      int64_t &blocks = blocksBySize[*site.bytes];
      blocks = std::min(maxLive, saturatingAdd(blocks, site.maxBlocks));
      single = {
          std::max(single.blockBytes, *site.bytes),
          std::min(maxLive, saturatingAdd(single.blocks, site.maxBlocks))};
    }
    SmallVector<SequencePool::SizeClass> separate;
    for (auto [bytes, blocks] : blocksBySize)
      separate.push_back({bytes, blocks});
    bool usesSingle = totalBytesOf(single) < totalBytesOf(separate);

    int64_t tableBytes = saturatingAdd(
        headerBytes, saturatingMultiply(pool.maxLength, descriptorBytes));
    pool.sizeClasses = {{tableBytes, tables}};
    llvm::append_range(pool.sizeClasses,
                       usesSingle ? ArrayRef(single) : separate);
    for (const ElementSite &site : sites) {
      unsigned rank =
          std::distance(blocksBySize.begin(), blocksBySize.find(*site.bytes));
      pool.sizeClassOf[site.op] = 1 + (usesSingle ? 0 : rank);
    }
  }

  const ContainerClass &aliasClass;
  const FlowGraph &graph;
  const ElementDecisions &elements;
  SizeAnalysis &sizes;
  ElementBlockLayout layout;
  SmallVector<ElementSite> sites;
};
} // namespace

/// Whether a pool is worth its bytes. `bytesAtOne` is what it would take if
/// each stated bound were 1.
static bool isAffordable(const PoolSizer &sizer, int64_t bytesAtOne) {
  int64_t bytes = sizer.bytes();
  if (bytes == unbounded)
    return false;
  if (bytes <= maxUnstatedPoolBytes || sizer.isTight)
    return true;
  // The user has asked for a large pool if the stated bounds account for it.
  return bytesAtOne < bytes &&
         (bytesAtOne <= maxUnstatedPoolBytes || sizer.hasStaticElements);
}

/// Bounds what is read from a pool, for the classes that are filled from it.
static void assumeBoundsOf(const SequencePool &pool,
                           const ContainerClass &aliasClass,
                           SizeAnalysis &sizes) {
  for (Operation *op : aliasClass.ops) {
    if (isa<LengthOp>(op))
      sizes.assumeAtMost(op->getResult(0), pool.maxLength);
    auto at = dyn_cast<AtOp>(op);
    if (!at)
      continue;
    auto type = cast<MemRefType>(at.getType());
    for (auto [i, bound] :
         llvm::enumerate(ArrayRef(pool.maxShape).take_front(type.getRank())))
      if (type.isDynamicDim(i) && ShapedType::isStatic(bound))
        sizes.assumeAtMost({at.getResult(), int64_t(i)}, bound);
  }
}

static SequenceHeapReason escapeReasonAt(Operation *op) {
  if (isa<CallOpInterface, FunctionOpInterface, func::ReturnOp>(op))
    return {"it passes through a call that cannot be inlined",
            "keep it within one function", op};
  return {"it passes through an op that may run in parallel",
          "keep it out of that op", op};
}

std::vector<SequenceStorage>
sequence::decidePools(ArrayRef<ContainerClass> classes, const FlowGraph &graph,
                      const ElementDecisions &elements, ArrayRef<Bound> stated,
                      const Policy &policy) {
  std::vector<SequenceStorage> storage(classes.size());
  // A class that is filled from another is mostly filled later, so that is the
  // order in which bounds are passed on.
  SmallVector<std::pair<Point, size_t>> order;
  for (auto [index, aliasClass] : llvm::enumerate(classes)) {
    Point lastFilled = 0;
    for (Operation *op : aliasClass.ops)
      if (isa<InsertOp, StoreOp, FromTableOp>(op))
        lastFilled = graph.pointsOf(op).first;
    if (aliasClass.escapesAt)
      storage[index] = escapeReasonAt(aliasClass.escapesAt);
    else
      order.emplace_back(lastFilled, index);
  }
  llvm::sort(order);

  SmallVector<Bound> ones(stated);
  for (Bound &bound : ones)
    bound.limit = std::min<int64_t>(bound.limit, 1);
  SizeAnalysis sizes(graph.function(), stated);
  SizeAnalysis sizesAtOne(graph.function(), ones);
  for (size_t index : llvm::make_second_range(order)) {
    const ContainerClass &aliasClass = classes[index];
    PoolSizer sizer(aliasClass, graph, elements, sizes, policy);
    if (std::optional<SequenceHeapReason> refusal = sizer.run()) {
      storage[index] = *refusal;
      continue;
    }
    PoolSizer atOne(aliasClass, graph, elements, sizesAtOne, policy);
    bool hasPoolAtOne = !stated.empty() && !atOne.run();
    if (!isAffordable(sizer, hasPoolAtOne ? atOne.bytes() : sizer.bytes())) {
      storage[index] = SequenceHeapReason{
          "its bounds allow more than 64 MiB",
          "cap its length and sizes with 'arith.minui', or give --bound for "
          "the arguments that set them"};
      continue;
    }
    assumeBoundsOf(sizer.pool, aliasClass, sizes);
    if (hasPoolAtOne)
      assumeBoundsOf(atOne.pool, aliasClass, sizesAtOne);
    storage[index] = std::move(sizer.pool);
  }
  return storage;
}
