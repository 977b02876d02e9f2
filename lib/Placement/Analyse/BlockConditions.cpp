#include "Placement/Analyse/BlockConditions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace berth;

/// A longer condition would be written again for each buffer behind it.
constexpr unsigned maxConditionTerms = 16;

SizeExpr BlockConditions::hasOutcome(SizeExpr condition, bool outcome) {
  if (!condition || outcome)
    return condition;
  return context.make<arith::XOrIOp>(condition, context.boolean(true));
}

SizeExpr BlockConditions::isLess(const SizeBounds &a, const SizeBounds &b,
                                 bool isUnsigned) {
  if (isUnsigned ? a.range.umax().ult(b.range.umin())
                 : a.range.smax().slt(b.range.smin()))
    return context.boolean(true);
  if (!a.exact || !b.exact)
    return {};
  return context.make<arith::CmpIOp>(isUnsigned ? arith::CmpIPredicate::ult
                                                : arith::CmpIPredicate::slt,
                                     a.exact, b.exact);
}

SizeExpr BlockConditions::takesCase(Value key, ArrayRef<int64_t> cases,
                                    size_t number) {
  SizeExpr exact = sizes.boundsOf(key).exact;
  if (!exact)
    return {};
  auto compare = [&](arith::CmpIPredicate predicate, int64_t value) {
    return context.make<arith::CmpIOp>(predicate, exact,
                                       context.constant(value, exact.type()));
  };
  if (number > 0)
    return compare(arith::CmpIPredicate::eq, cases[number - 1]);
  if (cases.size() > maxConditionTerms)
    return {};
  SizeExpr isNoCase = context.boolean(true);
  for (int64_t value : cases)
    isNoCase = context.make<arith::AndIOp>(
        compare(arith::CmpIPredicate::ne, value), isNoCase);
  return isNoCase;
}

SizeExpr BlockConditions::isInSet(IntegerSet set, ValueRange operands) {
  SizeExpr allHold = context.boolean(true);
  for (auto [constraint, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags())) {
    auto map =
        AffineMap::get(set.getNumDims(), set.getNumSymbols(), constraint);
    SizeExpr exact = sizes.boundsOfMin(map, operands).exact;
    if (!exact)
      return {};
    SizeExpr holds = context.make<arith::CmpIOp>(
        isEquality ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge,
        exact, context.constant(0));
    allHold = context.make<arith::AndIOp>(holds, allHold);
  }
  return allHold;
}

SizeExpr BlockConditions::entersRegion(Region &region) {
  Operation *op = region.getParentOp();
  unsigned number = region.getRegionNumber();
  if (isa<scf::ExecuteRegionOp, memref::AllocaScopeOp>(op) ||
      (isa<scf::WhileOp>(op) && number == 0))
    return context.boolean(true);
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return hasOutcome(sizes.boundsOf(branch.getCondition()).exact, number == 0);
  if (auto branch = dyn_cast<affine::AffineIfOp>(op))
    return hasOutcome(isInSet(branch.getIntegerSet(), op->getOperands()),
                      number == 0);
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
    return takesCase(choice.getArg(), choice.getCases(), number);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return isLess(sizes.boundsOf(loop.getLowerBound()),
                  sizes.boundsOf(loop.getUpperBound()), loop.getUnsignedCmp());
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return isLess(sizes.boundsOfMax(loop.getLowerBoundMap(),
                                    loop.getLowerBoundOperands()),
                  sizes.boundsOfMin(loop.getUpperBoundMap(),
                                    loop.getUpperBoundOperands()));
  return {};
}

SizeExpr BlockConditions::entersBlock(Block *block, Operation *branch) {
  if (postDominance.postDominates(block, branch->getBlock()))
    return context.boolean(true);
  if (!block->getSinglePredecessor())
    return {};
  if (auto conditional = dyn_cast<cf::CondBranchOp>(branch))
    return hasOutcome(sizes.boundsOf(conditional.getCondition()).exact,
                      block == conditional.getTrueDest());
  auto choice = dyn_cast<cf::SwitchOp>(branch);
  if (!choice || !choice.getCaseValues() ||
      choice.getFlag().getType().getWidth() > 64)
    return {};
  SmallVector<int64_t> cases =
      llvm::map_to_vector(choice.getCaseValues()->getValues<APInt>(),
                          std::mem_fn(&APInt::getSExtValue));
  return takesCase(choice.getFlag(), cases,
                   block->pred_begin().getSuccessorIndex());
}

BlockCondition BlockConditions::conditionOf(Operation *op) {
  // The blocks on the way up to one that is known, each with its last
  // dominator.
  SmallVector<std::pair<Block *, Operation *>> unknown;
  Block *outer = op->getBlock();
  while (!known.contains(outer)) {
    Operation *dominator = graph.lastDominatorOf(outer);
    if (!dominator)
      break;
    unknown.emplace_back(outer, dominator);
    outer = dominator->getBlock();
  }

  BlockCondition condition = known.lookup(outer);
  for (auto [block, dominator] : llvm::reverse(unknown)) {
    SizeExpr term = block->isEntryBlock() ? entersRegion(*block->getParent())
                                          : entersBlock(block, dominator);
    if (term == context.boolean(true)) {
      known[block] = condition;
      continue;
    }
    if (!term || condition.termCount == maxConditionTerms) {
      condition.undecidedBranch = dominator;
    } else {
      ++condition.termCount;
      // Where the outer condition is false, the inner one may be poison.
      condition.expr =
          condition.expr ? context.make<arith::SelectOp>(condition.expr, term,
                                                         context.boolean(false))
                         : term;
    }
    known[block] = condition;
  }
  return condition;
}
