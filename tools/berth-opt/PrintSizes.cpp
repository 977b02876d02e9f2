// -berth-print-sizes: what is known of the dynamic sizes of each allocation and
// of each returned value, and how often each loop runs.

#include "Analysis/Labels.h"
#include "Analysis/Sizes/SymbolicSizes.h"
#include "Analysis/Sizes/TripCounts.h"
#include "PrintPass.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

static void printDynamicDims(Value shaped, SizeAnalysis &sizes,
                             SymbolicSizes &symbolic, raw_ostream &out) {
  auto type = dyn_cast<ShapedType>(shaped.getType());
  for (int64_t i = 0; type && type.hasRank() && i < type.getRank(); ++i) {
    if (!type.isDynamicDim(i))
      continue;
    ValueOrDim dim(shaped, i);
    out << "  " << dim << " is " << symbolic.exprOf(dim) << "\n    on entry ";
    sizes.boundsOf(dim).print(out);
    if (std::optional<int64_t> maximum = sizes.maximumOf(dim))
      out << ", at most " << *maximum;
    out << '\n';
  }
}

static void printTripCount(LoopLikeOpInterface loop, SizeAnalysis &sizes,
                           raw_ostream &out) {
  out << "  " << labelOf(loop);
  auto counted = dyn_cast<scf::ForOp>(*loop);
  if (SizeExpr count = counted ? tripCountOf(counted, sizes) : nullptr)
    out << " runs " << count << " times\n";
  else if (std::optional<int64_t> maximum =
               constantMaxTripCountOf(loop->getRegions().back(), sizes))
    out << " runs at most " << *maximum << " times\n";
  else if (SizeExpr bound = counted ? maxTripCountOf(counted, sizes) : nullptr)
    out << " runs at most " << bound << " times\n";
  else
    out << " has no bound\n";
}

namespace {
struct PrintSizes : PrintPass<PrintSizes> {
  static constexpr bool takesTensors = true;
  static constexpr StringLiteral argument = "berth-print-sizes";
  static constexpr StringLiteral description =
      "Print the bounds of dynamic sizes, and the trip counts of loops";

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  LogicalResult print(ModuleOp module, raw_ostream &out) {
    module.walk([&](FunctionOpInterface function) {
      if (function.isExternal())
        return;
      out << '@' << function.getName() << '\n';
      SizeAnalysis sizes(function);
      SymbolicSizes symbolic(function.getContext());
      function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (isa<memref::AllocOp, memref::AllocaOp, tensor::EmptyOp>(op))
          printDynamicDims(op->getResult(0), sizes, symbolic, out);
        else if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
          printTripCount(loop, sizes, out);
        else if (op->hasTrait<OpTrait::ReturnLike>() &&
                 op->getParentOp() == function)
          for (Value result : op->getOperands())
            printDynamicDims(result, sizes, symbolic, out);
      });
    });
    return success();
  }
};
} // namespace

static PassRegistration<PrintSizes> printSizes;
