// Reports the positions that are known to be wrong. A program is still valid if
// such an op never runs, so only one that always does is an error.

#include "Analysis/Program.h"
#include "Conversion/Sequences/Steps.h"
#include "Dialect/Known.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

static bool isNeverSet(Value row, int64_t place, int64_t length) {
  return row.getDefiningOp<SlotsOp>() &&
         llvm::all_of(row.getUsers(), [&](Operation *user) {
           if (!isa<StoreOp>(user))
             return isa<BerthDialect>(user->getDialect());
           std::optional<int64_t> set = Position::of(user)->fromFirst(length);
           return set && set != place;
         });
}

static std::string problemWith(Operation *op) {
  std::optional<Position> position = Position::of(op);
  std::optional<int64_t> length =
      position ? knownLength(position->row) : std::nullopt;
  std::optional<int64_t> place =
      length ? position->fromFirst(length) : std::nullopt;
  if (!place)
    return {};
  if (position->isInRange(*place, *length))
    return isa<AtOp>(op) && isNeverSet(position->row, *place, *length)
               ? llvm::formatv("slot {0} is read, and is never set", *place)
                     .str()
               : "";
  int64_t last = *length - !position->mayBeLength;
  std::string range =
      llvm::formatv("it must be from {0} to {1}", -*length, last);
  return llvm::formatv("position {0} is out of range for a sequence of length "
                       "{1}: {2}",
                       *position->constant(), *length,
                       last < 0 ? "it has no element" : range);
}

LogicalResult sequence::checkPositions(ModuleOp module) {
  Program program(module);
  DenseSet<Block *> alwaysRun;
  bool isValid = true;
  for (const FunctionModel *model : llvm::reverse(program.calleesFirst())) {
    FunctionOpInterface function = model->function;
    if (function.isPublic() || llvm::any_of(model->calls, [&](Operation *call) {
          return alwaysRun.contains(call->getBlock());
        }))
      alwaysRun.insert(&function.front());
  }
  module.walk([&](Operation *op) {
    std::string problem = problemWith(op);
    if (problem.empty())
      return;
    if (alwaysRun.contains(op->getBlock())) {
      emitError(op->getLoc(), problem);
      isValid = false;
    } else {
      emitWarning(op->getLoc(),
                  problem + "; the program stops if it gets here");
    }
  });
  return success(isValid);
}
