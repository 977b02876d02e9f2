#include "Analysis/Labels.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace berth;

std::string berth::labelOf(Location location) {
  if (auto file = location->findInstanceOf<FileLineColLoc>())
    return llvm::formatv("{0}:{1}:{2}",
                         llvm::sys::path::filename(file.getFilename()),
                         file.getLine(), file.getColumn());
  auto name = location->findInstanceOf<NameLoc>();
  return name ? name.getName().str() : "?";
}

std::string berth::labelOf(Operation *op) {
  return llvm::formatv("{0} at {1}", op->getName(), labelOf(op->getLoc()));
}

std::string berth::labelOf(Value value) {
  if (auto result = dyn_cast<OpResult>(value)) {
    std::string op = labelOf(result.getOwner());
    if (result.getOwner()->getNumResults() == 1)
      return op;
    return llvm::formatv("result {0} of {1}", result.getResultNumber(), op);
  }
  auto argument = cast<BlockArgument>(value);
  Block *block = argument.getOwner();
  if (!block->isEntryBlock())
    return "block argument at " + labelOf(argument.getLoc());
  auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
  return llvm::formatv("argument {0} of {1}", argument.getArgNumber(),
                       function ? "@" + function.getName().str()
                                : labelOf(block->getParentOp()));
}

PointLabels::PointLabels(const FlowGraph &graph)
    : graph(graph), opAt(graph.lastPoint() + 1) {
  for (Operation *op : graph.ops()) {
    opAt[graph.pointsOf(op).first] = opAt[graph.pointsOf(op).last] = op;
    if (!op->getPrevNode())
      opAt[graph.pointsOf(op->getBlock()).first] = op;
  }
}

std::string PointLabels::labelOf(Point point) const {
  assert(point < opAt.size() && "the point is not one of this function");
  Operation *op = opAt[point];
  if (!op)
    return "an empty block";
  PointRange points = graph.pointsOf(op);
  if (point < points.first)
    return "the start of the block of " + berth::labelOf(op);
  return (point > points.first ? "the end of " : "") + berth::labelOf(op);
}
