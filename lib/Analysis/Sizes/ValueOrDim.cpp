#include "Analysis/Sizes/ValueOrDim.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace berth;

Type ValueOrDim::type() const {
  return isDim() ? IndexType::get(value.getContext()) : value.getType();
}

bool ValueOrDim::isFunctionArgument() const {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

void ValueOrDim::print(raw_ostream &out) const {
  if (isDim()) {
    out << "dim(" << ValueOrDim(value) << ", " << dim << ")";
    return;
  }
  if (isFunctionArgument()) {
    out << "%arg" << cast<BlockArgument>(value).getArgNumber();
    return;
  }
  auto result = dyn_cast<OpResult>(value);
  Operation *op = result ? result.getOwner()
                         : cast<BlockArgument>(value).getOwner()->getParentOp();
  out << op->getName();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    out << '@' << place.getLine() << ':' << place.getColumn();
  if (!result)
    out << ".arg" << cast<BlockArgument>(value).getArgNumber();
  else if (op->getNumResults() > 1)
    out << '#' << result.getResultNumber();
}
