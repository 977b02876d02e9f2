#include "Conversion/Sequences/Scans.h"

#include "Analysis/Sizes/SizeAnalysis.h"
#include "Analysis/Sizes/SizeMaterializer.h"
#include "Builders/CopyOps.h"
#include "Conversion/Sequences/Concat.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/DebugLog.h"

#include <variant>

#define DEBUG_TYPE "berth-sequences"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

namespace {
struct Scan {
  scf::ForOp loop;
  InsertOp append;
  ConcatOp concat;
  /// The sizes of each element: known on entry, or operands of its allocation.
  /// Fusing another scan may replace the values of those.
  SmallVector<std::variant<SizeExpr, OpOperand *>> sizes = {};
};
} // namespace

static std::nullopt_t refuseScan(ConcatOp concat, StringRef reason) {
  LDBG() << "the concat at " << concat.getLoc() << " is no scan: " << reason;
  return std::nullopt;
}

/// Whether `user` uses `seq` once, and other ops only ask for its length.
static bool isOnlyReader(Operation *user, Value seq) {
  return llvm::count(seq.getUsers(), user) == 1 &&
         llvm::all_of(seq.getUsers(), [&](Operation *other) {
           return other == user || isa<LengthOp>(other);
         });
}

static std::optional<Scan> matchScan(ConcatOp concat) {
  auto loop = concat.getSeq().getDefiningOp<scf::ForOp>();
  if (!loop || loop->getBlock() != concat->getBlock())
    return refuseScan(concat, "no 'scf.for' in its block makes the sequence");
  if (!loop.getInductionVar().getType().isIndex() || loop.getUnsignedCmp())
    return refuseScan(concat, "the loop does not count in signed indices");
  auto result = cast<OpResult>(concat.getSeq());
  if (!loop.getTiedLoopInit(result)->get().getDefiningOp<EmptyOp>())
    return refuseScan(concat, "the sequence does not start empty");
  auto append = loop.getYieldedValues()[result.getResultNumber()]
                    .getDefiningOp<InsertOp>();
  Value carried = loop.getTiedLoopRegionIterArg(result);
  if (!append || append.getPosition() || append.getSeq() != carried)
    return refuseScan(concat, "an iteration does not append exactly once");
  if (!isOnlyReader(append, carried) || !append->hasOneUse() ||
      !isOnlyReader(concat, result))
    return refuseScan(concat, "another op uses the sequence");
  if (failed(verifyCompatibleShape(
          cast<ShapedType>(append.getElement().getType()).getShape(),
          concat.getElementShape())))
    return refuseScan(concat, "the elements have another shape");
  return Scan{loop, append, concat};
}

/// Fills in `scan.sizes`, unless one is not known before the loop.
static bool findElementSizes(Scan &scan, SizeAnalysis &sizes) {
  Value element = scan.append.getElement();
  Value buffer = element;
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  auto alloc = buffer.getDefiningOp<memref::AllocOp>();
  for (int64_t i : llvm::seq(cast<MemRefType>(element.getType()).getRank())) {
    if (SizeExpr exact = sizes.boundsOf({element, i}).exact) {
      scan.sizes.emplace_back(exact);
      continue;
    }
    OpOperand *size = nullptr;
    if (alloc && alloc.getType().isDynamicDim(i))
      size = &alloc->getOpOperand(alloc.getType().getDynamicDimIndex(i));
    if (!size || !scan.loop.isDefinedOutsideOfLoop(size->get())) {
      refuseScan(scan.concat, "a size is not known before the loop");
      return false;
    }
    scan.sizes.emplace_back(size);
  }
  return true;
}

static void eraseCarriedValue(scf::ForOp loop, unsigned number) {
  loop.getBody()->eraseArgument(loop.getNumInductionVars() + number);
  loop.getInitArgsMutable().erase(number);
  BitVector erased(loop.getNumResults());
  IRRewriter(loop.getContext()).eraseOpResults(loop, erased.set(number));
}

static void fuseScan(Scan scan, SizeMaterializer &materializer,
                     const Policy &policy) {
  SmallVector<Value> elementSizes;
  for (auto size : scan.sizes)
    elementSizes.push_back(std::holds_alternative<SizeExpr>(size)
                               ? materializer.materialize(get<SizeExpr>(size))
                               : get<OpOperand *>(size)->get());
  // Fusing another of its sequences may have replaced `scan.loop`.
  auto loop = cast<scf::ForOp>(scan.append->getParentOp());
  ContainerWriter writer(scan.concat);
  writer.setInsertionPoint(loop);
  Value zero = writer.index(0), one = writer.index(1);
  Value count = writer.tripCountOf(loop);

  // A loop that never runs has no element, whatever its sizes would have been.
  Value runs = writer.compare(ne, count, zero);
  SmallVector<int64_t> known = scan.concat.getElementShape();
  SmallVector<Value> sizes;
  for (auto [size, number] : llvm::zip(elementSizes, known))
    sizes.push_back(ShapedType::isDynamic(number)
                        ? writer.select(runs, size, zero)
                        : writer.index(number));
  Value step = scan.concat.getStack() ? one : sizes[scan.concat.getDimension()];
  ConcatBuffer joined(writer, scan.concat, sizes, writer.multiply(count, step),
                      policy);

  // The view comes first, so that copy elision can have the element made in it.
  writer.setInsertionPointToStart(loop.getBody());
  writer.requireShape(elementSizes, known,
                      "an element does not have the shape of its type");
  Value element = scan.append.getElement();
  Value iteration = writer.iterationNumberOf(loop);
  Value part = joined.partAt(writer, writer.multiply(iteration, step),
                             cast<MemRefType>(element.getType()).getShape(),
                             elementSizes);
  writer.setInsertionPoint(scan.append);
  writeCopy(writer, scan.append.getLoc(), policy, element, part);

  Value carried = scan.append.getSeq(), result = scan.concat.getSeq();
  unsigned number = cast<OpResult>(result).getResultNumber();
  scan.concat.replaceAllUsesWith(joined.value());
  scan.concat.erase();
  loop.getBody()->getTerminator()->eraseOperand(number);
  scan.append.erase();
  for (auto [seq, length] : {std::pair(carried, iteration), {result, count}}) {
    for (Operation *user : llvm::to_vector(seq.getUsers())) {
      user->getResult(0).replaceAllUsesWith(length);
      user->erase();
    }
  }
  eraseCarriedValue(loop, number);
}

static void fuseScansOf(FunctionOpInterface function, const Policy &policy) {
  SmallVector<Scan> scans;
  function.walk([&](ConcatOp concat) {
    if (std::optional<Scan> scan = matchScan(concat))
      scans.push_back(*scan);
  });
  if (scans.empty())
    return;
  SizeAnalysis sizes(function);
  llvm::erase_if(scans,
                 [&](Scan &scan) { return !findElementSizes(scan, sizes); });
  SizeMaterializer materializer(function);
  for (const Scan &scan : scans)
    fuseScan(scan, materializer, policy);
}

void sequence::fuseScans(ModuleOp module, const Policy &policy) {
  module.walk(
      [&](FunctionOpInterface function) { fuseScansOf(function, policy); });
}

#undef DEBUG_TYPE
