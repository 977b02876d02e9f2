#include "Placement/Gates.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

/// A longer formula would be written again for each buffer behind it.
constexpr unsigned maxConditions = 16;

Value Gates::always() {
  return formulas.make<arith::ConstantOp>(
      BoolAttr::get(graph.function().getContext(), true));
}

Value Gates::is(Value condition, bool outcome) {
  return !condition || outcome
             ? condition
             : formulas.make<arith::XOrIOp>(condition, always());
}

Value Gates::isLess(const Limit &a, const Limit &b, bool isUnsigned) {
  if (isUnsigned ? a.range.umax().ult(b.range.umin())
                 : a.range.smax().slt(b.range.smin()))
    return always();
  if (!a.exact || !b.exact)
    return {};
  return formulas.make<arith::CmpIOp>(isUnsigned ? arith::CmpIPredicate::ult
                                                 : arith::CmpIPredicate::slt,
                                      a.exact, b.exact);
}

/// Whether `key` is the `chosen` one of `cases`, or with none chosen, no case.
Value Gates::isCase(Value key, ArrayRef<int64_t> cases,
                    std::optional<size_t> chosen) {
  Value exact = limits.of(key).exact;
  if (!exact || (!chosen && cases.size() > maxConditions))
    return {};
  auto compare = [&](arith::CmpIPredicate predicate, int64_t number) {
    return formulas.make<arith::CmpIOp>(
        predicate, exact, formulas.constant(number, exact.getType()));
  };
  if (chosen)
    return compare(arith::CmpIPredicate::eq, cases[*chosen]);
  Value all = always();
  for (int64_t number : cases)
    all = formulas.make<arith::AndIOp>(
        compare(arith::CmpIPredicate::ne, number), all);
  return all;
}

Value Gates::regionCondition(Region &region) {
  Operation *op = region.getParentOp();
  unsigned number = region.getRegionNumber();
  if (isa<scf::ExecuteRegionOp, memref::AllocaScopeOp>(op) ||
      (isa<scf::WhileOp>(op) && number == 0))
    return always();
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return is(limits.of(branch.getCondition()).exact, number == 0);
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
    return isCase(choice.getArg(), choice.getCases(),
                  number ? std::optional<size_t>(number - 1) : std::nullopt);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return isLess(limits.of(loop.getLowerBound()),
                  limits.of(loop.getUpperBound()), loop.getUnsignedCmp());
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return isLess(limits.ofMap(loop.getLowerBoundMap(),
                               loop.getLowerBoundOperands(), /*least=*/false),
                  limits.ofMap(loop.getUpperBoundMap(),
                               loop.getUpperBoundOperands(), /*least=*/true));
  auto branch = dyn_cast<affine::AffineIfOp>(op);
  if (!branch)
    return {};
  IntegerSet set = branch.getIntegerSet();
  Value all = always();
  for (auto [term, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags())) {
    Value exact =
        limits
            .ofMap(AffineMap::get(set.getNumDims(), set.getNumSymbols(), term),
                   op->getOperands(), /*least=*/true)
            .exact;
    if (!exact)
      return {};
    Value holds = formulas.make<arith::CmpIOp>(
        isEquality ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sge,
        exact, formulas.constant(0));
    all = formulas.make<arith::AndIOp>(holds, all);
  }
  return is(all, number == 0);
}

Value Gates::jumpCondition(Block *block, Operation *jump) {
  if (postDominance.postDominates(block, jump->getBlock()))
    return always();
  if (!block->getSinglePredecessor())
    return {};
  if (auto branch = dyn_cast<cf::CondBranchOp>(jump))
    return is(limits.of(branch.getCondition()).exact,
              block == branch.getTrueDest());
  auto choice = dyn_cast<cf::SwitchOp>(jump);
  if (!choice || !choice.getCaseValues() ||
      choice.getFlag().getType().getWidth() > 64)
    return {};
  SmallVector<int64_t> cases =
      llvm::map_to_vector(choice.getCaseValues()->getValues<APInt>(),
                          std::mem_fn(&APInt::getSExtValue));
  // The first successor is the default.
  size_t number = block->pred_begin().getSuccessorIndex();
  return isCase(choice.getFlag(), cases,
                number ? std::optional(number - 1) : std::nullopt);
}

Value Gates::conditionOf(Block *block, Operation *from) {
  return block->isEntryBlock() ? regionCondition(*block->getParent())
                               : jumpCondition(block, from);
}

Gate Gates::of(Operation *op) {
  SmallVector<std::pair<Block *, Operation *>> missing;
  Block *block = op->getBlock();
  while (!gates.contains(block)) {
    Operation *from = graph.lastDominatorOf(block);
    if (!from)
      break;
    missing.emplace_back(block, from);
    block = from->getBlock();
  }
  Gate gate = gates.lookup(block);
  for (auto [inner, from] : llvm::reverse(missing)) {
    Value condition = conditionOf(inner, from);
    bool isSure = condition && matchPattern(condition, m_One());
    if (!isSure && (!condition || gate.conditions == maxConditions)) {
      gate.undecided = from;
    } else if (!isSure) {
      ++gate.conditions;
      // Where the outer condition is false, the inner one may be poison.
      gate.formula =
          gate.formula ? formulas.make<arith::SelectOp>(gate.formula, condition,
                                                        is(always(), false))
                       : condition;
    }
    gates[inner] = gate;
  }
  return gate;
}
