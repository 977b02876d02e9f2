#include "Transforms/AffineStaging/NestModel.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth::staging;

unsigned NestModel::pointOf(Value value) const {
  Operation *op = value.getDefiningOp();
  return points.lookup(op ? op : value.getParentBlock()->getParentOp());
}

bool NestModel::usesSymbolFrom(const NestExpr &expr, unsigned point) const {
  return llvm::any_of(expr.terms(), [&](NestExpr::Term term) {
    return !isTileVariable(term.first) && !variables[term.first].loop &&
           variables[term.first].point >= point;
  });
}

std::string NestModel::obstacleAround(ArrayRef<NestNode> siblings) const {
  for (const NestNode &node : siblings)
    if (node.barrier)
      return ("what a '" + node.barrier->getName().getStringRef() +
              "' in its loop does to memory is not followed")
          .str();
  auto inside =
      llvm::seq(siblings.front().firstAccess, siblings.back().endAccess);
  llvm::SmallDenseSet<unsigned> accessedArrays;
  for (unsigned access : inside) {
    if (arrayOf(access).point >= siblings.front().point)
      return "its loop makes a memref that it accesses";
    accessedArrays.insert(accesses[access].array);
  }
  for (unsigned access : inside)
    if (accesses[access].isWrite)
      for (unsigned other : arrayOf(access).mayAlias)
        if (accessedArrays.contains(other))
          return "its loop writes elements that it may also reach in another "
                 "way";
  return "";
}

std::string NestModel::nameOf(VariableId variable) const {
  if (isTileVariable(variable))
    return "t" + std::to_string(variables[tiledLoopOf(variable)].depth);
  if (variables[variable].loop)
    return "i" + std::to_string(variables[variable].depth);
  auto earlierSymbols =
      llvm::count_if(ArrayRef(variables).take_front(variable),
                     [](const NestVariable &other) { return !other.loop; });
  return "s" + std::to_string(earlierSymbols);
}

std::string NestModel::textOf(const NestExpr &expr) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  expr.print(out, [&](VariableId variable) { out << nameOf(variable); });
  return text;
}

std::string NestModel::textOf(const LinearRange &range) const {
  auto textOfEnd = [&](ArrayRef<NestExpr> bounds,
                       const std::string &function) -> std::string {
    std::string list = llvm::join(
        llvm::map_range(bounds,
                        [&](const NestExpr &bound) { return textOf(bound); }),
        ", ");
    return bounds.size() > 1 ? function + "(" + list + ")" : list;
  };
  if (range.isPoint())
    return textOf(range.lower.front());
  return textOfEnd(range.lower, "max") + ".." + textOfEnd(range.upper, "min");
}
