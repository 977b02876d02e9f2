// Explains each live range of each buffer:
//
//     buffer memref.alloc at net.mlir:4:10 : memref<64xf32>
//       live [3, 7]
//         from linalg.fill at net.mlir:5:3, which overwrites it
//         to   linalg.matmul at net.mlir:9:3, which reads it

#include "Analysis/Labels.h"
#include "Analysis/Lifetimes.h"

using namespace mlir;
using namespace berth;

class Lifetimes::LifetimePrinter {
public:
  LifetimePrinter(const Lifetimes &lifetimes, raw_ostream &os)
      : lifetimes(lifetimes), graph(lifetimes.graph),
        pointsTo(lifetimes.pointsTo), os(os), labels(graph) {}

  void print(unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    os << "  buffer " << origin.label() << " : " << origin.value.getType()
       << "\n";
    origin.printExposures(os);
    Basis basis = lifetimes.basisOf(index);
    if (basis == Basis::Widened)
      os << "    shares one lifetime with all origins of widened sets\n";
    if (basis == Basis::SeveralInstances)
      os << "    is allocated again while an earlier instance is in use\n";

    PointSet lifetime = lifetimes.lifetimeOf(index);
    if (lifetime.empty())
      os << "    never live\n";
    for (PointRange range : lifetime.ranges()) {
      bool byAccesses = basis == Basis::Accesses;
      std::string start = byAccesses ? accessStarting(index, range.first)
                                     : ownerStarting(index, range.first);
      std::string end = "the end of the function, as it escapes";
      if (basis != Basis::Escapes)
        end = byAccesses ? accessEnding(index, range.last)
                         : ownerEnding(index, range.last);
      os << "    live " << range << "\n      from " << start << "\n      to   "
         << end << "\n";
    }
  }

private:
  /// Returns the op of `event`, and what it does to the buffer.
  std::string describe(const AccessEvent &event, unsigned origin) const {
    Operation *op = event.op;
    bool reads = false, writes = false;
    for (OpOperand &use : op->getOpOperands()) {
      if (!isMemRef(use.get()) || !pointsTo.originsOf(use.get()).test(origin))
        continue;
      OperandAccess access = describeAccess(use, graph);
      reads |= access.reads;
      writes |= access.writes;
    }
    StringRef verb = "waits for a transfer of";
    if (op == pointsTo.origins()[origin].value.getDefiningOp())
      verb = "makes";
    else if (event.kind == AccessEvent::Kind::Overwrite)
      verb = "overwrites";
    else if (graph.isReturn(op))
      verb = "returns";
    else if (isa<CallOpInterface>(op))
      verb = "is given";
    else if (reads && writes)
      verb = "reads and writes";
    else if (reads || writes)
      verb = reads ? "reads" : "writes";
    std::string text = labelOf(op) + ", which " + verb.str() + " it";
    if (Operation *parent = graph.unorderedParentOf(op))
      text += " at any time during " + labelOf(parent);
    return text;
  }

  /// Returns the nearest access that control can reach from `point`, going
  /// forwards or backwards. `point` is the end, or the start, of a basic block.
  const AccessEvent *nearestAccess(unsigned origin, Point point,
                                   bool goesForwards) const {
    ArrayRef<AccessEvent> events = lifetimes.events[origin];
    SetVector<unsigned> blocks;
    auto addNeighbours = [&](unsigned index) {
      const FlowBlock &block = graph.flowBlocks()[index];
      blocks.insert_range(goesForwards ? block.successors : block.predecessors);
    };
    addNeighbours(graph.flowBlockAt(point));
    for (size_t next = 0; next != blocks.size();) {
      unsigned index = blocks[next++];
      PointRange points = graph.flowBlocks()[index].points;
      auto isBefore = [&](auto &e) { return e.points.first < points.first; };
      auto isWithin = [&](auto &e) { return e.points.first <= points.last; };
      ArrayRef<AccessEvent> inBlock =
          events.drop_while(isBefore).take_while(isWithin);
      if (inBlock.empty())
        addNeighbours(index);
      else if (goesForwards && inBlock.front().kind == AccessEvent::Kind::Touch)
        return &inBlock.front();
      else if (!goesForwards &&
               inBlock.back().kind != AccessEvent::Kind::Allocate)
        return &inBlock.back();
    }
    return nullptr;
  }

  std::string accessStarting(unsigned origin, Point point) const {
    for (const AccessEvent &event : lifetimes.events[origin])
      if (event.points.first == point)
        return describe(event, origin);
    const AccessEvent *earlier =
        nearestAccess(origin, point, /*goesForwards=*/false);
    assert(earlier && "a range starts at an access, or is reached from one");
    return labels.labelOf(point) + ", reached from " +
           describe(*earlier, origin);
  }

  std::string accessEnding(unsigned origin, Point point) const {
    for (const AccessEvent &event : lifetimes.events[origin])
      if (event.points.last == point)
        return describe(event, origin);
    const AccessEvent *later =
        nearestAccess(origin, point, /*goesForwards=*/true);
    assert(later && "a range ends at an access, or leads to one");
    return labels.labelOf(point) + ", on the way to " +
           describe(*later, origin);
  }

  std::string ownerStarting(unsigned origin, Point point) const {
    for (Value owner : lifetimes.valuesKeeping(origin))
      if (graph.definitionOf(owner) == point)
        return labelOf(owner) + (pointsTo.originsOf(owner).test(origin)
                                     ? ", which owns it"
                                     : ", its table");
    return labels.labelOf(point);
  }

  std::string ownerEnding(unsigned origin, Point point) const {
    const Origin &source = pointsTo.origins()[origin];
    for (Value owner : lifetimes.valuesKeeping(origin)) {
      const LiveSegment *segment =
          lifetimes.ownership.liveSegmentAt(owner, point);
      if (!segment || segment->liveOut || !segment->lastUser)
        continue;
      Operation *op = segment->lastUser;
      if (!pointsTo.originsOf(owner).test(origin))
        return labelOf(op) + ", the last to need its table";
      if (completesWorkOn(op, origin))
        return labelOf(op) + ", which waits for the work on it";
      if (source.addressTakenAt && op == &segment->block->back())
        return labelOf(op) + ", where its address goes out of scope";
      return labelOf(op) + (segment->passedOn ? ", which passes it on"
                                              : ", the last to need its owner");
    }
    return labels.labelOf(point);
  }

  /// Whether `op` is, or contains, a wait for a task or transfer on `origin`.
  bool completesWorkOn(Operation *op, unsigned origin) const {
    return llvm::any_of(pointsTo.values(), [&](Value value) {
      return llvm::any_of(pointsTo.waitsOn(value), [&](Operation *wait) {
        return op->isAncestor(wait) && pointsTo.originsOf(value).test(origin);
      });
    });
  }

  const Lifetimes &lifetimes;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  raw_ostream &os;
  PointLabels labels;
};

void Lifetimes::print(raw_ostream &os) const {
  LifetimePrinter printer(*this, os);
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (origin.isOwned())
      printer.print(index);
}
