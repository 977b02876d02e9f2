#include "Conversion/Tapes/BinomialSchedule.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;
using sequence::ContainerWriter;

// The result is r * steps - b(s + 1, r - 1), for the least r with b(s, r) >=
// steps, and b(s + 1, r - 1) is the sum of b(s, i) for i below r.
int64_t tape::minAdvancesFor(int64_t steps, int64_t checkpoints) {
  __int128 advances = 0, reach = 1;
  if (checkpoints == 1)
    advances = __int128(steps) * (steps - 1) / 2;
  for (int64_t r = 1; checkpoints > 1 && reach < steps; ++r) {
    advances += steps - reach;
    reach = reach * (checkpoints + r) / r;
  }
  return int64_t(std::min<__int128>(advances, INT64_MAX / 4));
}

// An advance m is best if b(s, r - 2) <= m <= b(s, r - 1), and the rest is from
// b(s - 1, r - 1) to b(s - 1, r). This takes the least such m.
Value tape::writeAdvance(ContainerWriter &writer, Value steps,
                         Value checkpoints) {
  Value zero = writer.index(0), one = writer.index(1);
  // The loop carries r, and b(s, r - 2), b(s, r - 1) and b(s, r).
  SmallVector<Value> inits = {zero, zero, zero, one};
  auto search = scf::WhileOp::create(
      writer, ValueRange(inits).getTypes(), inits,
      [&](OpBuilder &builder, Location location, ValueRange state) {
        ContainerWriter inside(location, builder);
        scf::ConditionOp::create(
            inside, inside.compare(arith::CmpIPredicate::ult, state[3], steps),
            state);
      },
      [&](OpBuilder &builder, Location location, ValueRange state) {
        ContainerWriter inside(location, builder);
        Value r = inside.add(state[0], one);
        Value reach = arith::DivUIOp::create(
            inside, inside.multiply(state[3], inside.add(checkpoints, r)), r);
        scf::YieldOp::create(inside, ValueRange{r, state[2], state[3], reach});
      });
  Value rest = writer.subtract(search.getResult(3), search.getResult(2));
  Value least = arith::MaxSIOp::create(writer, search.getResult(1), one);
  return arith::MaxSIOp::create(writer, least, writer.subtract(steps, rest));
}
