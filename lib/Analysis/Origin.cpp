#include "Analysis/Origin.h"

#include "Analysis/Labels.h"

using namespace mlir;
using namespace berth;

std::string Origin::label() const {
  if (global)
    return "@" + memref::GlobalOp(global).getName().str();
  return (kind == Kind::Unknown ? "unknown buffer from " : "") + labelOf(value);
}

static StringRef reasonFor(Origin::Escape escape) {
  switch (escape) {
  case Origin::Escape::OutOfSight:
    return "escapes at";
  case Origin::Escape::Task:
    return "escapes, since no wait is proven for";
  case Origin::Escape::SharedMemory:
    return "escapes into workgroup memory at";
  case Origin::Escape::Free:
    return "escapes to C's free at";
  }
  llvm_unreachable("unknown kind of escape");
}

void Origin::printExposures(raw_ostream &os) const {
  auto printAt = [&](StringRef what, Operation *op) {
    if (op)
      os << "    " << what << " " << labelOf(op) << "\n";
  };
  printAt(reasonFor(escape), escapesAt);
  printAt("address taken by", addressTakenAt);
  printAt("used between its accesses, because of", usedUnseenAt);
  printAt("given to external code by", givenOutAt);
  printAt("may be freed by", freedByCall);
  if (!tables.empty())
    os << "    stored in a memref table\n";
}
