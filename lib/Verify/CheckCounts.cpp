// Checks that nothing uses a block of a sequence or a tape, or the element in
// it, after its last release.
//
// A value starts with at most one count, and each retain adds one. Only a
// release is taken to give one up, though a call or a branch may too. So the
// number that is followed is never too low, and a use at 0 is a fault. A count
// that is handed on and then given up again is left to `--check`.
//
// Cost: for each value that is released, the ops that mention it, at most
// `maxCount` times each.

#include "Dialect/Routines.h"
#include "Verify/Checks.h"
#include "Verify/RelevantOps.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// The highest count that is followed. A loop that retains what it hands on
/// raises the count without end.
constexpr unsigned maxCount = 8;

namespace {
class CountChecker {
public:
  CountChecker(Value counted, const ControlFlow &control, const UseModel &uses)
      : counted(counted), control(control), stops(control) {
    values.insert(counted);
    for (size_t i = 0; i < values.size(); ++i) {
      for (OpOperand &operand : values[i].getUses()) {
        Operation *op = operand.getOwner();
        OperandUse use = uses.useOf(operand);
        values.insert_range(use.views);
        if (isRoutine(op, RoutineRole::Data))
          values.insert_range(op->getResults());
        if (use.reads || use.overwrites)
          accessors.insert(op);
      }
    }
    for (Operation *op : accessors)
      stops.add(op);
    stops.finish();
  }

  void run(Findings &findings) {
    Operation *maker = counted.getDefiningOp();
    arrive({maker ? BlockPoint::after(maker)
                  : BlockPoint::startOf(counted.getParentBlock()),
            1, nullptr});
    while (!work.empty()) {
      CountedPath path = work.pop_back_val();
      Operation *op = stops.nextStop(path.point);
      if (op && !path.count && accessors.contains(op))
        return findings.add(
            true, op->getLoc(),
            isRoutine(op, RoutineRole::Release)
                ? "a sequence, a tape or an element is "
                  "released once too often"
                : "a sequence, a tape or an element is used "
                  "after its last release",
            {{path.release, "its last count is given up here"}});
      pass(op, path);
    }
  }

private:
  struct CountedPath {
    BlockPoint point;
    unsigned count;
    /// The latest release on this path.
    Operation *release;
  };

  /// Queues `path`, unless nothing more uses this instance.
  void arrive(CountedPath path) {
    auto isLive = [&](Value value) {
      return control.isLive(value, path.point);
    };
    if (path.count <= maxCount && llvm::any_of(values, isLive) &&
        seen.emplace(control.indexOf(path.point), path.count).second)
      work.push_back(path);
  }

  void pass(Operation *op, CountedPath path) {
    if (op && !isTerminator(op) && !op->getNumRegions()) {
      if (op->getNumOperands() && op->getOperands().back() == counted) {
        path.count += isRoutine(op, RoutineRole::Retain);
        if (isRoutine(op, RoutineRole::Release)) {
          --path.count;
          path.release = op;
        }
      }
      return arrive({BlockPoint::after(op), path.count, path.release});
    }
    for (const ControlEdge &edge :
         op ? control.edgesFrom(op) : control.edgesFromEnd(path.point.block))
      if (!startsOver(edge))
        arrive({edge.to, path.count, path.release});
  }

  /// Whether `edge` leads to where the next instance is made.
  bool startsOver(const ControlEdge &edge) {
    Block *home = counted.getParentBlock();
    return edge.to.block == home && edge.to.op == BlockPoint::startOf(home).op;
  }

  Value counted;
  const ControlFlow &control;
  /// The block, its data and their views.
  SetVector<Value> values;
  /// The ops that read or write one of those.
  DenseSet<Operation *> accessors;
  StopList stops;
  std::set<std::pair<PointIndex, unsigned>> seen;
  SmallVector<CountedPath> work;
};
} // namespace

void verify::checkCounts(const ControlFlow &control, const UseModel &uses,
                         Findings &findings) {
  SetVector<Value> blocks;
  control.function().walk([&](func::CallOp call) {
    // A pool, if there is one, comes before the block.
    if (isRoutine(call, RoutineRole::Release) && call.getNumOperands() &&
        isMemRef(call.getOperands().back()))
      blocks.insert(call.getOperands().back());
  });
  for (Value counted : blocks)
    CountChecker(counted, control, uses).run(findings);
}
