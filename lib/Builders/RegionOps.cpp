#include "Builders/RegionOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

void berth::inlineScope(memref::AllocaScopeOp scope) {
  Block &body = scope.getBodyRegion().front();
  scope.replaceAllUsesWith(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  scope->getBlock()->getOperations().splice(scope->getIterator(),
                                            body.getOperations());
  scope.erase();
}

void berth::turnIntoBranch(arith::SelectOp select) {
  ImplicitLocOpBuilder builder(select.getLoc(), select);
  auto branch =
      scf::IfOp::create(builder, select.getType(), select.getCondition(),
                        /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, select.getTrueValue());
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, select.getFalseValue());
  select.replaceAllUsesWith(branch.getResult(0));
  select.erase();
}
