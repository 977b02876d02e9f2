// Finds how many tables and boxes of a family can exist at once, and how large.
//
// Each row that is live has at most one table. A box is in a table, or is held
// by an op; nor can an op have made more boxes than the times that it has run.

#include "Conversion/Sequences/Bounds.h"
#include "Conversion/Sequences/Cells.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

/// A bound that nobody stated may be far above what any run needs.
constexpr int64_t maxUnstatedBytes = int64_t(64) << 20;

namespace {
/// An op that makes boxes.
struct Site {
  Operation *op;
  int64_t boxes;
  /// None for copies of the family's other boxes.
  std::optional<int64_t> bytes;
};

/// The points from `begin` up to but not including `end`.
struct Span {
  Point begin, end;
};

class Planner {
public:
  Planner(Family &family, const FlowGraph &graph, const Elements &elements,
          Limits &limits, const Policy &policy)
      : family(family), graph(graph), elements(elements), limits(limits),
        layout(scalarTypeOf(family.rows.front().getType()), graph.function(),
               policy) {}

  /// The bytes of the pool. None if it has no bound.
  std::optional<int64_t> measure() {
    if (!findScope() || !findLength() || !findSites())
      return std::nullopt;
    chooseClasses();
    return bytesOf(pool.classes);
  }

  /// Gives the family its pool of `bytes`, unless that is too large. `least` is
  /// what it would take if each stated bound were 1.
  void decide(int64_t bytes, int64_t least) {
    // What the stated bounds do not account for may be far too much.
    bool isStated =
        least < bytes && (least <= maxUnstatedBytes || hasStaticElements);
    if (bytes == many || (bytes > maxUnstatedBytes && !isStated && !isExact))
      refuse(nullptr, "its bounds allow more than 64 MiB",
             "cap its length and sizes with 'arith.minui', or give --bound for "
             "the arguments that set them");
    else
      accept();
  }

  /// What is read from it now has bounds, for the families that come later.
  void accept() {
    for (int64_t &size : pool.sizes)
      size = size == many ? ShapedType::kDynamic : size;
    for (Operation *op : family.ops) {
      if (isa<LengthOp>(op))
        limits.assume({op->getResult(0), -1}, pool.length);
      auto at = dyn_cast<AtOp>(op);
      if (!at)
        continue;
      for (auto [i, size, bound] : llvm::enumerate(
               cast<MemRefType>(at.getType())
                   .getShape()
                   .take_front(pool.sizes.size()),
               ArrayRef(pool.sizes)
                   .take_front(cast<MemRefType>(at.getType()).getRank())))
        if (ShapedType::isDynamic(size) && ShapedType::isStatic(bound))
          limits.assume({at, i}, bound);
    }
    family.pool = std::move(pool);
  }

private:
  bool refuse(Operation *cause, StringRef reason, StringRef wayOut) {
    family.cause = cause;
    family.reason = reason;
    family.wayOut = wayOut;
    return false;
  }

  bool findScope() {
    SmallVector<Operation *> ops = family.ops;
    for (Value row : family.rows) {
      Operation *maker = row.getDefiningOp();
      ops.push_back(maker ? maker : &row.getParentBlock()->front());
      llvm::append_range(ops, row.getUsers());
    }
    if (!llvm::all_of(ops,
                      [&](Operation *op) { return graph.isReachable(op); }))
      return refuse(nullptr, "it is never reached", "");
    pool.before = graph.commonDominatorOf(ops);
    for (Operation *op : ops)
      if (Operation *parent = graph.nearestUnorderedParentOf(op);
          parent && !parent->isProperAncestor(pool.before))
        return refuse(parent, "it is used in an op that may run in parallel",
                      "concatenate it first, and use slices of that");
    return true;
  }

  bool findLength() {
    LengthBound bound = boundLength(family, graph, pool.before, limits);
    pool.length = bound.length;
    isExact = bound.isExact;
    return pool.length < many ||
           refuse(bound.cause, "its length has no bound",
                  "give --bound for the argument that sets it, or cap it with "
                  "'arith.minui'");
  }

  /// The bytes of a box for `memref`. Notes its sizes.
  int64_t boxBytes(Value memref, bool holdsData) {
    auto type = cast<MemRefType>(memref.getType());
    pool.sizes.resize(std::max<size_t>(pool.sizes.size(), type.getRank()));
    int64_t bytes = holdsData ? layout.stride : 0;
    for (int64_t i = 0; i < type.getRank(); ++i) {
      int64_t size = most(limits, {memref, i});
      pool.sizes[i] = std::max(pool.sizes[i], size);
      bytes = times(bytes, size);
    }
    isExact &= type.hasStaticShape();
    hasStaticElements &= type.hasStaticShape() || !holdsData;
    return plus(layout.dataOffset(type.getRank()),
                llvm::alignTo(bytes, layout.alignment));
  }

  std::optional<Site> siteAt(Operation *op) {
    if (auto from = dyn_cast<FromTableOp>(op)) {
      auto type = cast<MemRefType>(from.getTable().getType().getElementType());
      pool.sizes.resize(std::max<size_t>(pool.sizes.size(), type.getRank()));
      for (auto [bound, size] : llvm::zip(pool.sizes, type.getShape()))
        bound = std::max(bound, ShapedType::isDynamic(size) ? many : size);
      return Site{op, most(limits, {from.getTable(), 0}),
                  layout.dataOffset(type.getRank())};
    }
    if (const auto *birth = elements.births.find(op);
        birth != elements.births.end()) {
      if (birth->second.kind == Birth::Kind::Taken)
        return std::nullopt;
      if (birth->second.kind == Birth::Kind::Unshared)
        return Site{op, runsOf(op, graph, pool.before, limits), std::nullopt};
      return Site{op, runsOf(op, graph, pool.before, limits),
                  boxBytes(op->getResult(0), true)};
    }
    auto source = elements.sources.find(op);
    if (source == elements.sources.end() ||
        source->second.kind == Source::Kind::Shared)
      return std::nullopt;
    return Site{op, runsOf(op, graph, pool.before, limits),
                boxBytes(op->getOperand(0),
                         source->second.kind == Source::Kind::Copied)};
  }

  bool findSites() {
    for (Operation *op : family.ops)
      if (std::optional<Site> site = siteAt(op))
        sites.push_back(*site);
    for (Site &site : sites) {
      if (!site.bytes) {
        auto type = cast<MemRefType>(site.op->getResult(0).getType());
        int64_t bytes = layout.stride;
        for (auto [size, bound] : llvm::zip(type.getShape(), pool.sizes))
          bytes = times(bytes, ShapedType::isDynamic(size) ? bound : size);
        site.bytes = plus(layout.dataOffset(type.getRank()),
                          llvm::alignTo(bytes, layout.alignment));
      }
      isExact &= site.boxes == 1;
      if (site.bytes == many)
        return refuse(site.op, "the size of an element has no bound",
                      "give --bound for the argument that sets it, or cap it "
                      "with 'arith.minui'");
    }
    return true;
  }

  /// From the definition of the first of `values` up to the last use of any.
  /// With `isHandedOn`, an op that has one as its operand takes it over.
  Span spanOf(ArrayRef<Value> values, bool isHandedOn) const {
    Value first = values.front();
    Region *region = first.getParentRegion();
    Span span{graph.definitionOf(first), graph.definitionOf(first) + 1};
    for (Value value : values) {
      for (Operation *user : value.getUsers()) {
        Operation *outer = region->findAncestorOpInRegion(*user);
        PointRange points = graph.pointsOf(outer);
        span.end = std::max(span.end, !isHandedOn     ? points.last + 1
                                      : outer == user ? points.first
                                                      : points.last);
        if (outer->getBlock() != first.getParentBlock())
          return {graph.pointsOf(&region->front()).first,
                  graph.pointsOf(&region->back()).last + 1};
      }
    }
    return span;
  }

  int64_t mostLiveRows() const {
    return mostAtOnce(llvm::map_to_vector(family.rows, [&](Value row) {
      return spanOf(row, /*isHandedOn=*/true);
    }));
  }

  /// The most boxes that ops hold at once, whether a table has them or not.
  int64_t mostHeld() const {
    SmallVector<Span> spans;
    for (Operation *op : family.ops) {
      Point point = graph.pointsOf(op).first;
      if (auto spread = elements.spreads.find(op);
          spread != elements.spreads.end() && spread->second.isConfined)
        spans.push_back(spanOf(spread->second.values, /*isHandedOn=*/false));
      else if (auto source = elements.sources.find(op);
               source != elements.sources.end() &&
               source->second.kind != Source::Kind::Shared)
        spans.push_back({point, point + 1});
    }
    return mostAtOnce(spans);
  }

  static int64_t mostAtOnce(ArrayRef<Span> spans) {
    LiveBytes live;
    for (Span span : spans)
      live.add(span.begin, span.end, 1);
    return live.peak().load;
  }

  static int64_t bytesOf(ArrayRef<Pool::Class> classes) {
    int64_t bytes = 0;
    for (Pool::Class one : classes)
      bytes = plus(bytes, times(one.cellBytes, one.cells));
    return bytes;
  }

  /// Each size of box has a class of its own, unless one for all is smaller.
  void chooseClasses() {
    int64_t tables = mostLiveRows();
    int64_t live = plus(times(tables, pool.length), mostHeld());
    std::map<int64_t, int64_t> boxesBySize;
    Pool::Class common;
    for (const Site &site : sites) {
      int64_t &boxes = boxesBySize[*site.bytes];
      boxes = std::min(live, plus(boxes, site.boxes));
      common = {std::max(common.cellBytes, *site.bytes),
                std::min(live, plus(common.cells, site.boxes))};
    }
    SmallVector<Pool::Class> apart;
    for (auto [bytes, boxes] : boxesBySize)
      apart.push_back({bytes, boxes});
    bool isCommon = bytesOf(common) < bytesOf(apart);

    pool.classes = {
        {plus(tableBytes(0), times(pool.length, descriptorBytes)), tables}};
    llvm::append_range(pool.classes, isCommon ? ArrayRef(common) : apart);
    for (const Site &site : sites)
      pool.classOf[site.op] =
          1 + (isCommon ? 0
                        : std::distance(boxesBySize.begin(),
                                        boxesBySize.find(*site.bytes)));
  }

  Family &family;
  const FlowGraph &graph;
  const Elements &elements;
  Limits &limits;
  BoxLayout layout;
  Pool pool;
  SmallVector<Site> sites;
  /// Whether no loop and no dynamic size is part of its bounds.
  bool isExact = true;
  bool hasStaticElements = true;
};
} // namespace

void sequence::planPools(MutableArrayRef<Family> families,
                         const FlowGraph &graph, const Elements &elements,
                         ArrayRef<Bound> stated, const Policy &policy) {
  // One that is filled from another is mostly filled later.
  SmallVector<std::pair<Point, Family *>> order;
  for (Family &family : families) {
    Point filled = 0;
    for (Operation *op : family.ops)
      if (isa<InsertOp, StoreOp, FromTableOp>(op))
        filled = graph.pointsOf(op).first;
    if (family.reason.empty())
      order.emplace_back(filled, &family);
  }
  llvm::sort(order);
  Formulas formulas(graph.function());
  Limits limits(graph, formulas, stated);
  SmallVector<Bound> ones(stated);
  for (Bound &bound : ones)
    bound.limit = std::min<int64_t>(bound.limit, 1);
  Limits leastLimits(graph, formulas, ones);
  for (Family *family : llvm::make_second_range(order)) {
    Planner planner(*family, graph, elements, limits, policy);
    std::optional<int64_t> bytes = planner.measure();
    if (!bytes)
      continue;
    Family twin = *family;
    Planner smallest(twin, graph, elements, leastLimits, policy);
    std::optional<int64_t> least =
        stated.empty() ? std::nullopt : smallest.measure();
    planner.decide(*bytes, least.value_or(*bytes));
    if (least && family->pool)
      smallest.accept();
  }
}
