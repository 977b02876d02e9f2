#include "Analysis/Sizes/ValueOrDim.h"

#include "Analysis/Labels.h"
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
  if (isDim())
    out << "dim(" << ValueOrDim(value) << ", " << dim << ")";
  else if (isFunctionArgument())
    out << "%arg" << cast<BlockArgument>(value).getArgNumber();
  else
    out << '<' << labelOf(value) << '>';
}
