// A scan is an `scf.for` that appends one element in each iteration to a
// sequence that starts empty. If only a concatenation reads that, and the shape
// of an element is known before the loop, the sequence need not exist.

#include "Analysis/Sizes/Limits.h"
#include "Builders/StockOps.h"
#include "Conversion/Sequences/Concat.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

namespace {
struct Scan {
  scf::ForOp loop;
  InsertOp append;
  ConcatOp concat;
  /// Those of each element, as values from before the loop.
  Writer::Values sizes = {};
};
} // namespace

static std::optional<Scan> scanBefore(ConcatOp concat) {
  auto result = dyn_cast<OpResult>(concat.getSeq());
  auto loop = concat.getSeq().getDefiningOp<scf::ForOp>();
  if (!loop || loop->getBlock() != concat->getBlock() ||
      !loop.getInductionVar().getType().isIndex() || loop.getUnsignedCmp() ||
      !loop.getTiedLoopInit(result)->get().getDefiningOp<EmptyOp>())
    return std::nullopt;
  auto append = loop.getYieldedValues()[result.getResultNumber()]
                    .getDefiningOp<InsertOp>();
  Value carried = loop.getTiedLoopRegionIterArg(result);
  auto isOnlyUser = [](Operation *only, Value seq) {
    return llvm::count(seq.getUsers(), only) == 1 &&
           llvm::all_of(seq.getUsers(), [&](Operation *user) {
             return user == only || isa<LengthOp>(user);
           });
  };
  if (!append || append.getPosition() || append.getSeq() != carried ||
      !isOnlyUser(append, carried) || !append->hasOneUse() ||
      !isOnlyUser(concat, result) ||
      failed(verifyCompatibleShape(
          cast<ShapedType>(append.getElement().getType()).getShape(),
          concat.getElementShape())))
    return std::nullopt;
  return Scan{loop, append, concat};
}

static bool findSizes(Scan &scan, Limits &limits) {
  Value element = scan.append.getElement();
  Value buffer = element;
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  auto alloc = buffer.getDefiningOp<memref::AllocOp>();
  for (int64_t i : llvm::seq(cast<MemRefType>(element.getType()).getRank())) {
    Value size = limits.of({element, i}).exact;
    if (!size && alloc && alloc.getType().isDynamicDim(i))
      size = alloc.getDynamicSizes()[alloc.getType().getDynamicDimIndex(i)];
    if (!size || !scan.loop.isDefinedOutsideOfLoop(size))
      return false;
    scan.sizes.push_back(size);
  }
  return true;
}

static void eraseCarried(scf::ForOp loop, unsigned number) {
  loop.getBody()->eraseArgument(loop.getNumInductionVars() + number);
  loop.getInitArgsMutable().erase(number);
  BitVector erased(loop.getNumResults());
  IRRewriter(loop.getContext()).eraseOpResults(loop, erased.set(number));
}

static void fuse(Scan scan, const Policy &policy) {
  // Fusing another of its sequences has replaced the loop.
  auto loop = cast<scf::ForOp>(scan.append->getParentOp());
  Writer writer(scan.concat);
  writer.setInsertionPoint(loop);
  auto iterationsUpTo = [&](Value end) {
    return writer.createOrFold<arith::DivUIOp>(
        writer.subtract(end, loop.getLowerBound()), loop.getStep());
  };
  Value zero = writer.index(0), one = writer.index(1);
  Value end = writer.greatest(loop.getUpperBound(), loop.getLowerBound());
  Value count =
      iterationsUpTo(writer.add(end, writer.subtract(loop.getStep(), one)));

  // A loop that never runs has no element, whatever its sizes would have been.
  Value runs = writer.compare(ne, count, zero);
  SmallVector<int64_t> known = scan.concat.getElementShape();
  Writer::Values sizes;
  for (auto [size, number] : llvm::zip(scan.sizes, known))
    sizes.push_back(ShapedType::isDynamic(number)
                        ? writer.select(runs, size, zero)
                        : writer.index(number));
  Value step = scan.concat.getStack() ? one : sizes[scan.concat.getDimension()];
  Joined joined(writer, scan.concat, sizes, writer.multiply(count, step),
                policy);

  // The view comes first, so that Shrink can have the element made in it.
  writer.setInsertionPointToStart(loop.getBody());
  writer.requireShape(scan.sizes, known,
                      "an element does not have the shape of its type");
  Value element = scan.append.getElement();
  Value iteration = iterationsUpTo(loop.getInductionVar());
  Value part =
      joined.partAt(writer, writer.multiply(iteration, step),
                    cast<MemRefType>(element.getType()).getShape(), scan.sizes);
  writer.setInsertionPoint(scan.append);
  writeCopy(writer, scan.append.getLoc(), policy, element, part);

  Value carried = scan.append.getSeq(), result = scan.concat.getSeq();
  unsigned number = cast<OpResult>(result).getResultNumber();
  scan.concat.replaceAllUsesWith(joined.buffer);
  scan.concat.erase();
  loop.getBody()->getTerminator()->eraseOperand(number);
  scan.append.erase();
  for (auto [seq, length] : {std::pair(carried, iteration), {result, count}}) {
    for (Operation *user : llvm::to_vector(seq.getUsers())) {
      user->getResult(0).replaceAllUsesWith(length);
      user->erase();
    }
  }
  eraseCarried(loop, number);
}

static void fuseScansOf(FunctionOpInterface function, const Policy &policy) {
  SmallVector<Scan> scans;
  function.walk([&](ConcatOp concat) {
    if (std::optional<Scan> scan = scanBefore(concat))
      scans.push_back(*scan);
  });
  if (scans.empty())
    return;
  FlowGraph graph(function);
  Formulas formulas(function);
  Limits limits(graph, formulas);
  llvm::erase_if(scans, [&](Scan &scan) { return !findSizes(scan, limits); });
  // Fusing replaces values, and these uses follow that.
  OpBuilder builder(function.getContext());
  SmallVector<Operation *> holders;
  for (const Scan &scan : scans)
    holders.push_back(UnrealizedConversionCastOp::create(
        builder, function.getLoc(), TypeRange(), scan.sizes));
  for (auto [scan, holder] : llvm::zip(scans, holders)) {
    scan.sizes = holder->getOperands();
    holder->erase();
    fuse(scan, policy);
  }
}

void sequence::fuseScans(ModuleOp module, const Policy &policy) {
  module.walk(
      [&](FunctionOpInterface function) { fuseScansOf(function, policy); });
}
