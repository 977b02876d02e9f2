// Takes onnx-mlir's memory pools apart, so that their buffers are planned
// afresh. `krnl.getref`s that may share a byte may also share its value, so
// they keep their places relative to each other.
//
//   %pool = memref.alloc() : memref<96xi8>
//   %a = "krnl.getref"(%pool, %c0)      =>   %a = memref.alloc() :
//   memref<8xf32> %b = "krnl.getref"(%pool, %c32)          %b = memref.alloc()
//   : memref<8xf64>

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Sizes/SymbolicSizes.h"
#include "Builders/AllocOps.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

namespace {
/// A `krnl.getref`, and the bytes of its pool that it takes.
struct PoolPart {
  MemRefType type() const { return cast<MemRefType>(op->getResultTypes()[0]); }
  ValueRange sizes() const { return op->getOperands().drop_front(2); }
  bool isConstant() const { return constantBegin && constantEnd; }

  Operation *op;
  SizeExpr begin = {}, end = {};
  std::optional<int64_t> constantBegin = {}, constantEnd = {};
};
} // namespace

static bool isUsedAsSize(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    return isa<memref::AllocOp>(use.getOwner()) ||
           (krnl::nameOf(use.getOwner()) == "getref" &&
            use.getOperandNumber() >= 2);
  });
}

/// The analysis for offsets, which are sums of products of buffers' sizes.
static SymbolicSizes makePoolSizes(MLIRContext *context) {
  return SymbolicSizes(context, {.isNonNegative = isUsedAsSize});
}

static bool isWellFormedGetRef(Operation *op) {
  if (op->getNumResults() != 1 || op->getNumOperands() < 2)
    return false;
  auto type = dyn_cast<MemRefType>(op->getResultTypes()[0]);
  auto pool = dyn_cast<MemRefType>(op->getOperandTypes()[0]);
  if (!type || !pool)
    return false;
  bool isPoolOfBytes = pool.getRank() == 1 &&
                       pool.getElementType().isInteger(8) &&
                       pool.getLayout().isIdentity();
  bool isViewable =
      type.getLayout().isIdentity() &&
      type.getMemorySpace() == pool.getMemorySpace() &&
      elementLayout(type.getElementType(), DataLayout::closest(op));
  bool hasOffsetAndSizes =
      op->getOperandTypes()[1].isSignlessIntOrIndex() &&
      op->getNumOperands() == 2 + type.getNumDynamicDims() &&
      llvm::all_of(llvm::drop_begin(op->getOperandTypes(), 2),
                   llvm::IsaPred<IndexType>);
  return isPoolOfBytes && isViewable && hasOffsetAndSizes;
}

static FailureOr<PoolPart> readPart(Operation *op, SymbolicSizes &sizes) {
  if (!isWellFormedGetRef(op))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' takes a pool of bytes, an offset and an index for each "
              "dynamic size, and gives a memref of the identity layout";
  PoolPart part{op};
  MemRefType type = part.type();
  SizeContext &context = sizes.context();
  auto staticPart = MemRefType::get(
      llvm::filter_to_vector(type.getShape(), ShapedType::isStatic),
      type.getElementType());
  SizeExpr bytes =
      context.constant(*staticBytes(staticPart, DataLayout::closest(op)));
  for (Value size : part.sizes())
    bytes = bytes * sizes.exprOf(size);
  part.begin = sizes.exprOf(op->getOperand(1));
  if (!part.begin.type().isIndex())
    part.begin = context.make<arith::IndexCastOp>(bytes.type(), part.begin);
  part.end = part.begin + bytes;
  part.constantBegin = sizes.constantValueOf(part.begin);
  part.constantEnd = sizes.constantValueOf(part.end);

  auto pool = cast<MemRefType>(op->getOperandTypes()[0]);
  int64_t capacity = pool.hasStaticShape() ? pool.getDimSize(0) : maxBytes;
  if (std::optional<int64_t> begin = part.constantBegin;
      begin && (*begin < 0 || *begin > capacity ||
                part.constantEnd.value_or(0) > capacity))
    return emitError(op->getLoc())
           << type << " at offset " << *begin << " is not within " << pool;
  return part;
}

static void replacePart(const PoolPart &part, Value with) {
  part.op->getResult(0).replaceAllUsesWith(with);
  part.op->erase();
}

static void replaceByView(const PoolPart &part, Value block, int64_t shift) {
  ImplicitLocOpBuilder builder(part.op->getLoc(), part.op);
  std::optional<int64_t> begin = part.constantBegin;
  Value offset = begin ? arith::ConstantIndexOp::create(builder, *begin - shift)
                       : getValueOrCreateCastToIndexLike(
                             builder, builder.getLoc(), builder.getIndexType(),
                             part.op->getOperand(1));
  replacePart(part, memref::ViewOp::create(builder, part.type(), block, offset,
                                           part.sizes()));
}

/// Gives `parts`, which overlap no others, an allocation of their own if their
/// extent allows that.
static void allocateSeparately(ArrayRef<const PoolPart *> parts,
                               memref::AllocOp pool, const Policy &policy) {
  int64_t alignment = pool.getAlignment().value_or(1);
  const PoolPart &first = *parts.front();
  // A part in a loop of its own keeps its bytes from one iteration to the next.
  bool isBesidePool = first.op->getBlock() == pool->getBlock();
  bool isFixed = first.constantBegin && first.sizes().empty();
  OpBuilder builder(isBesidePool && parts.size() == 1 ? first.op : pool);
  if (parts.size() == 1 && (isBesidePool || isFixed))
    return replacePart(first,
                       writeAlloc(builder, first.op->getLoc(), policy,
                                  first.type(), first.sizes(), alignment));

  Value block = pool;
  int64_t begin = 0;
  if (llvm::all_of(parts,
                   [](const PoolPart *part) { return part->isConstant(); })) {
    int64_t end = begin = *first.constantBegin;
    for (const PoolPart *part : parts) {
      begin = std::min(begin, *part->constantBegin);
      end = std::max(end, *part->constantEnd);
    }
    begin = llvm::alignDown(begin, std::max<int64_t>(alignment, 16));
    block = writeAlloc(builder, first.op->getLoc(), policy,
                       cast<MemRefType>(pool.getType().clone({end - begin})),
                       {}, alignment);
  }
  for (const PoolPart *part : parts)
    replaceByView(*part, block, begin);
}

static void importPool(Value pool, ArrayRef<PoolPart> parts,
                       SymbolicSizes &sizes, const Policy &policy) {
  auto alloc = pool.getDefiningOp<memref::AllocOp>();
  if (!alloc || !llvm::all_of(pool.getUsers(), [](Operation *user) {
        return isa<memref::DeallocOp>(user) || krnl::nameOf(user) == "getref";
      })) {
    for (const PoolPart &part : parts)
      replaceByView(part, pool, 0);
    return;
  }
  // An offset that is computed in a loop may differ from one iteration to the
  // next.
  auto isInvariant = [&](const PoolPart &part) {
    return part.op->getBlock() == alloc->getBlock() || part.isConstant();
  };
  auto endsBefore = [&](const PoolPart &low, const PoolPart &high) {
    if (low.constantEnd && high.constantBegin)
      return *low.constantEnd <= *high.constantBegin;
    return sizes.isAtMost(low.end, high.begin);
  };
  llvm::IntEqClasses classes(parts.size());
  for (auto [i, a] : llvm::enumerate(parts))
    for (auto [j, b] : llvm::enumerate(parts.take_front(i)))
      if (!isInvariant(a) || !isInvariant(b) ||
          !(endsBefore(a, b) || endsBefore(b, a)))
        classes.join(i, j);
  classes.compress();
  SmallVector<SmallVector<const PoolPart *>> groups(classes.getNumClasses());
  for (auto [i, part] : llvm::enumerate(parts))
    groups[classes[i]].push_back(&part);
  for (ArrayRef<const PoolPart *> group : groups)
    allocateSeparately(group, alloc, policy);

  if (!llvm::all_of(pool.getUsers(), llvm::IsaPred<memref::DeallocOp>))
    return;
  for (Operation *user : llvm::to_vector(pool.getUsers()))
    user->erase();
  alloc.erase();
}

LogicalResult krnl::importPools(ModuleOp module, const Policy &policy) {
  llvm::MapVector<Value, SmallVector<Operation *>> opsByPool;
  SymbolicSizes initialSizes = makePoolSizes(module.getContext());
  auto read = [&](Operation *op) -> WalkResult {
    if (nameOf(op) != "getref")
      return success();
    if (failed(readPart(op, initialSizes)))
      return failure();
    opsByPool[op->getOperand(0)].push_back(op);
    return success();
  };
  if (module.walk(read).wasInterrupted())
    return failure();
  // A pool may itself be a part of another, which is then replaced. So the
  // parts are read again.
  for (ArrayRef<Operation *> ops : llvm::make_second_range(opsByPool)) {
    SymbolicSizes sizes = makePoolSizes(module.getContext());
    SmallVector<PoolPart, 0> parts;
    for (Operation *op : ops) {
      FailureOr<PoolPart> part = readPart(op, sizes);
      if (failed(part))
        return failure();
      parts.push_back(*part);
    }
    importPool(ops.front()->getOperand(0), parts, sizes, policy);
  }
  return success();
}
