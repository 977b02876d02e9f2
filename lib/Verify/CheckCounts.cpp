// Checks that nothing uses a cell of a sequence or a tape, or the element in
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
#include "Verify/Findings.h"

#include <set>

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// A loop that retains what it hands on raises the number without end.
constexpr unsigned maxCount = 8;

namespace {
class CountChecker {
public:
  CountChecker(Value cell, const Control &control, const Uses &uses)
      : cell(cell), control(control) {
    values.insert(cell);
    for (size_t i = 0; i < values.size(); ++i) {
      for (OpOperand &operand : values[i].getUses()) {
        Operation *op = operand.getOwner();
        Use use = uses.of(operand);
        values.insert_range(use.views);
        if (isRoutine(op, RoutineRole::Data))
          values.insert_range(op->getResults());
        if (use.reads || use.fills)
          needers.insert(op);
      }
    }
    for (Operation *op : needers)
      addStop(op);
    for (Operation *branch : control.deadEnds())
      addStop(branch);
    for (SmallVector<Operation *> &ops : llvm::make_second_range(stops))
      llvm::sort(ops, [&](Operation *a, Operation *b) {
        return control.during(a) < control.during(b);
      });
  }

  void run(Findings &findings) {
    Operation *maker = cell.getDefiningOp();
    arrive({maker ? Position::after(maker)
                  : Position::startOf(cell.getParentBlock()),
            1, nullptr});
    while (!work.empty()) {
      Way way = work.pop_back_val();
      Operation *op = nextStop(way.position);
      if (op && !way.count && needers.contains(op))
        return findings.add(true, op->getLoc(),
                            isRoutine(op, RoutineRole::Release)
                                ? "a sequence, a tape or an element is "
                                  "released once too often"
                                : "a sequence, a tape or an element is used "
                                  "after its last release",
                            {{way.release, "its last count is given up here"}});
      pass(op, way);
    }
  }

private:
  struct Way {
    Position position;
    unsigned count;
    /// The latest on this way.
    Operation *release;
  };

  void addStop(Operation *op) {
    for (; op != control.function() && stopping.insert(op).second;
         op = op->getParentOp())
      stops[op->getBlock()].push_back(op);
  }

  /// The next op that matters, or else the terminator, if there is one.
  Operation *nextStop(Position from) {
    if (!from.op)
      return nullptr;
    ArrayRef<Operation *> ops = stops[from.block];
    const auto *next = llvm::partition_point(ops, [&](Operation *op) {
      return control.during(op) < control.at(from);
    });
    if (next != ops.end())
      return *next;
    return isTerminator(&from.block->back()) ? &from.block->back() : nullptr;
  }

  /// A way ends where nothing more uses this instance.
  void arrive(Way way) {
    auto isLive = [&](Value value) {
      return control.isLive(value, way.position);
    };
    if (way.count <= maxCount && llvm::any_of(values, isLive) &&
        seen.emplace(control.at(way.position), way.count).second)
      work.push_back(way);
  }

  void pass(Operation *op, Way way) {
    if (op && !isTerminator(op) && !op->getNumRegions()) {
      if (op->getNumOperands() && op->getOperands().back() == cell) {
        way.count += isRoutine(op, RoutineRole::Retain);
        if (isRoutine(op, RoutineRole::Release)) {
          --way.count;
          way.release = op;
        }
      }
      return arrive({Position::after(op), way.count, way.release});
    }
    for (const Jump &jump :
         op ? control.jumpsFrom(op) : control.jumpsFromEnd(way.position.block))
      if (!startsOver(jump))
        arrive({jump.to, way.count, way.release});
  }

  /// Whether `jump` leads to where the next instance is made.
  bool startsOver(const Jump &jump) {
    Block *home = cell.getParentBlock();
    return jump.to.block == home && jump.to.op == Position::startOf(home).op;
  }

  Value cell;
  const Control &control;
  /// The cell, its data and their views.
  SetVector<Value> values;
  DenseSet<Operation *> needers, stopping;
  DenseMap<Block *, SmallVector<Operation *>> stops;
  std::set<std::pair<Tick, unsigned>> seen;
  SmallVector<Way> work;
};
} // namespace

void verify::checkCounts(const Control &control, const Uses &uses,
                         Findings &findings) {
  SetVector<Value> cells;
  control.function().walk([&](func::CallOp call) {
    // A pool, if there is one, comes before the cell.
    if (isRoutine(call, RoutineRole::Release) && call.getNumOperands() &&
        isMemRef(call.getOperands().back()))
      cells.insert(call.getOperands().back());
  });
  for (Value cell : cells)
    CountChecker(cell, control, uses).run(findings);
}
