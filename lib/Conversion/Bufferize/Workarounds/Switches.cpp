#include "Conversion/Bufferize/Workarounds/Switches.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

/// Runs the one of `regions`, which are numbered from `first`, that `chosen`
/// says.
static Operation *writeChoice(ImplicitLocOpBuilder &builder, Value chosen,
                              MutableArrayRef<Region> regions, int64_t first) {
  size_t half = regions.size() / 2;
  Value isLow = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::ult, chosen,
      arith::ConstantIndexOp::create(builder, first + half));
  auto branch = scf::IfOp::create(
      builder, regions.front().getParentOp()->getResultTypes(), isLow,
      /*addThenBlock=*/false, /*addElseBlock=*/false);
  for (Region &side : branch->getRegions()) {
    MutableArrayRef<Region> part = side.getRegionNumber()
                                       ? regions.drop_front(half)
                                       : regions.take_front(half);
    if (part.size() == 1) {
      side.takeBody(part.front());
    } else {
      OpBuilder::InsertionGuard guard(builder);
      builder.createBlock(&side);
      scf::YieldOp::create(
          builder, writeChoice(builder, chosen, part, first)->getResults());
    }
    first += half;
  }
  return branch;
}

static void expandSwitch(scf::IndexSwitchOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  if (op.getCases().empty()) {
    auto only = scf::ExecuteRegionOp::create(builder, op.getResultTypes());
    only.getRegion().takeBody(op.getDefaultRegion());
    op->replaceAllUsesWith(only);
    return op.erase();
  }
  auto number =
      scf::IndexSwitchOp::create(builder, builder.getIndexType(), op.getArg(),
                                 op.getCases(), op.getNumCases());
  for (Region &region : number->getRegions()) {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&region);
    scf::YieldOp::create(builder, Value(arith::ConstantIndexOp::create(
                                      builder, region.getRegionNumber())));
  }
  op->replaceAllUsesWith(
      writeChoice(builder, number.getResult(0), op->getRegions(), 0));
  op.erase();
}

void berth::expandTensorSwitches(ModuleOp module) {
  module.walk([](scf::IndexSwitchOp op) {
    if (llvm::any_of(op.getResultTypes(), llvm::IsaPred<TensorType>))
      expandSwitch(op);
  });
}

/// Returns the position of `key` among `cases`, or their count if it is none.
static Value writePosition(ImplicitLocOpBuilder &builder, Value key,
                           ArrayRef<APInt> cases) {
  auto constant = [&](const auto &number) -> Value {
    return arith::ConstantOp::create(
        builder, builder.getIntegerAttr(key.getType(), number));
  };
  Value position = constant(int64_t(cases.size()));
  for (auto [i, value] : llvm::enumerate(cases)) {
    Value isCase = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, key,
                                         constant(value));
    position = arith::SelectOp::create(builder, isCase, constant(int64_t(i)),
                                       position);
  }
  return position;
}

/// Whether `index` plainly fits 32 bits with a sign.
static bool has32BitPointers(Value index) {
  auto isSmall = [](Value value) {
    std::optional<int64_t> number = getConstantIntValue(value);
    return number && llvm::isInt<32>(*number);
  };
  if (auto cast = index.getDefiningOp<arith::IndexCastOp>())
    return cast.getIn().getType().getIntOrFloatBitWidth() <= 32;
  auto high = index.getDefiningOp<arith::MinSIOp>();
  auto low = high ? high.getLhs().getDefiningOp<arith::MaxSIOp>() : nullptr;
  return isSmall(index) ||
         (low && isSmall(low.getRhs()) && isSmall(high.getRhs()));
}

/// Workaround index-switch-wide: upstream cuts the key and the cases to 32
/// bits. Clamps the key to just outside the cases, after numbering those anew
/// if any is wide:
///
///   switch %k, cases 1, 5    ->    switch min(max(%k, 0), 6), cases 1, 5
static void narrow(scf::IndexSwitchOp op) {
  if (op.getCases().empty())
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value key = op.getArg();
  if (*llvm::min_element(op.getCases()) <= INT32_MIN ||
      *llvm::max_element(op.getCases()) >= INT32_MAX) {
    key = writePosition(builder, key,
                        llvm::map_to_vector(op.getCases(), [](int64_t value) {
                          return APInt(64, value, /*isSigned=*/true);
                        }));
    op.setCases(llvm::to_vector(llvm::seq<int64_t>(op.getNumCases())));
  }
  if (has32BitPointers(key))
    return;
  key = arith::MaxSIOp::create(
      builder, key,
      arith::ConstantIndexOp::create(builder,
                                     *llvm::min_element(op.getCases()) - 1));
  key = arith::MinSIOp::create(
      builder, key,
      arith::ConstantIndexOp::create(builder,
                                     *llvm::max_element(op.getCases()) + 1));
  op.getArgMutable().set(key);
}

/// Workaround switch-negative-case: upstream prints and translates a case as
/// an unsigned number of 64 bits, which it cannot read back and which is
/// another case of an `i128`. Numbers such cases anew.
static void narrow(cf::SwitchOp op) {
  DenseIntElementsAttr cases = op.getCaseValuesAttr();
  if (!cases ||
      llvm::all_of(cases, [](const APInt &value) { return value.isIntN(63); }))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<APInt> values(cases.begin(), cases.end());
  op.getFlagMutable().set(writePosition(builder, op.getFlag(), values));
  for (auto [i, value] : llvm::enumerate(values))
    value = i;
  op.setCaseValuesAttr(DenseIntElementsAttr::get(cases.getType(), values));
}

void berth::narrowSwitches(ModuleOp module) {
  module.walk([](scf::IndexSwitchOp op) { narrow(op); });
  module.walk([](cf::SwitchOp op) { narrow(op); });
}
