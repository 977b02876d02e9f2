// Takes onnx-mlir's memory pools apart, so that their buffers are planned
// afresh. `krnl.getref`s that may share a byte may also share its value, so
// they keep their places relative to each other.

#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

#include <map>

using namespace mlir;
using namespace berth;

namespace {
/// A sum of products of sizes, none of which is negative.
struct Polynomial {
  /// A value, or a dimension of one.
  using Factor = std::pair<const void *, int64_t>;

  static Polynomial constant(int64_t number) { return {{{{}, number}}}; }
  static Polynomial of(Value value, int depth = 0);

  Polynomial plus(const Polynomial &other, int64_t sign = 1) const {
    Polynomial sum{terms, isKnown && other.isKnown};
    for (const auto &[factors, number] : other.terms)
      sum.add(factors, number, sign);
    return sum;
  }

  Polynomial times(const Polynomial &other) const {
    constexpr size_t maxTerms = 256;
    Polynomial product{{},
                       isKnown && other.isKnown &&
                           terms.size() * other.terms.size() <= maxTerms};
    if (!product.isKnown)
      return product;
    for (const auto &[mine, a] : terms) {
      for (const auto &[theirs, b] : other.terms) {
        std::vector<Factor> factors;
        std::ranges::merge(mine, theirs, std::back_inserter(factors));
        product.add(factors, a, b);
      }
    }
    return product;
  }

  void add(const std::vector<Factor> &factors, int64_t a, int64_t b) {
    int64_t &sum = terms[factors], term = 0;
    isKnown &=
        !llvm::MulOverflow(a, b, term) && !llvm::AddOverflow(sum, term, sum);
  }

  bool isNatural() const {
    return isKnown && llvm::all_of(llvm::make_second_range(terms),
                                   [](int64_t number) { return number >= 0; });
  }

  std::optional<int64_t> asConstant() const {
    int64_t constant = 0;
    for (const auto &[factors, number] : terms) {
      if (!factors.empty() && number)
        return std::nullopt;
      constant += number;
    }
    return isKnown ? std::optional(constant) : std::nullopt;
  }

  std::map<std::vector<Factor>, int64_t> terms;
  bool isKnown = true;
};

struct Part {
  Operation *op;
  Polynomial begin, end;

  MemRefType type() const { return cast<MemRefType>(op->getResultTypes()[0]); }
  ValueRange sizes() const { return op->getOperands().drop_front(2); }
};
} // namespace

static bool isUsedAsSize(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    return isa<memref::AllocOp>(use.getOwner()) ||
           (krnl::nameOf(use.getOwner()) == "getref" &&
            use.getOperandNumber() >= 2);
  });
}

Polynomial Polynomial::of(Value value, int depth) {
  constexpr int maxDepth = 200;
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return constant(*number);
  Operation *op = depth < maxDepth ? value.getDefiningOp() : nullptr;
  auto operand = [&](unsigned number) {
    return of(op->getOperand(number), depth + 1);
  };
  auto isWide = [](Type type) { return type.isIndex() || type.isInteger(64); };
  if (isa_and_nonnull<arith::AddIOp, arith::MulIOp, arith::IndexCastOp>(op) &&
      isWide(value.getType()) && isWide(op->getOperandTypes()[0])) {
    Polynomial first = operand(0);
    if (isa<arith::IndexCastOp>(op) || !first.isKnown)
      return first;
    Polynomial second =
        op->getOperand(0) == op->getOperand(1) ? first : operand(1);
    return isa<arith::AddIOp>(op) ? first.plus(second) : first.times(second);
  }
  if (auto dim = dyn_cast_if_present<memref::DimOp>(op);
      dim && dim.getConstantIndex())
    return {{{{{dim.getSource().getAsOpaquePointer(), *dim.getConstantIndex()}},
              1}}};
  return {{{{{value.getAsOpaquePointer(), -1}}, 1}}, isUsedAsSize(value)};
}

static FailureOr<Part> readPart(Operation *op) {
  auto type = op->getNumResults() == 1
                  ? dyn_cast<MemRefType>(op->getResultTypes()[0])
                  : nullptr;
  auto pool = op->getNumOperands() >= 2
                  ? dyn_cast<MemRefType>(op->getOperandTypes()[0])
                  : nullptr;
  std::optional<ElementLayout> element =
      type ? elementLayout(type.getElementType(), DataLayout::closest(op))
           : std::nullopt;
  if (!element || !pool || pool.getRank() != 1 ||
      !pool.getElementType().isInteger(8) || !pool.getLayout().isIdentity() ||
      !type.getLayout().isIdentity() ||
      type.getMemorySpace() != pool.getMemorySpace() ||
      !op->getOperandTypes()[1].isSignlessIntOrIndex() ||
      op->getNumOperands() != 2 + type.getNumDynamicDims() ||
      !llvm::all_of(llvm::drop_begin(op->getOperandTypes(), 2),
                    llvm::IsaPred<IndexType>))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' takes a pool of bytes, an offset and an index for each "
              "dynamic size, and gives a memref of the identity layout";
  Part part{op, Polynomial::of(op->getOperand(1)),
            Polynomial::constant(element->stride)};
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size))
      part.end = part.end.times(Polynomial::constant(size));
  for (Value size : part.sizes())
    part.end = part.end.times(Polynomial::of(size));
  part.end = part.end.plus(part.begin);
  std::optional<int64_t> begin = part.begin.asConstant();
  std::optional<int64_t> end = part.end.asConstant();
  if (begin && (begin < 0 ||
                (pool.hasStaticShape() && end && *end > pool.getDimSize(0))))
    return emitError(op->getLoc())
           << type << " at offset " << *begin << " is not within " << pool;
  return part;
}

static void replace(const Part &part, Value with) {
  part.op->getResult(0).replaceAllUsesWith(with);
  part.op->erase();
}

static void replaceByView(const Part &part, Value block, int64_t shift) {
  ImplicitLocOpBuilder builder(part.op->getLoc(), part.op);
  std::optional<int64_t> begin = part.begin.asConstant();
  Value offset = begin ? arith::ConstantIndexOp::create(builder, *begin - shift)
                       : getValueOrCreateCastToIndexLike(
                             builder, builder.getLoc(), builder.getIndexType(),
                             part.op->getOperand(1));
  replace(part, memref::ViewOp::create(builder, part.type(), block, offset,
                                       part.sizes()));
}

/// `parts` overlap no other.
static void separate(ArrayRef<const Part *> parts, memref::AllocOp pool,
                     const Policy &policy) {
  int64_t alignment = pool.getAlignment().value_or(1);
  const Part &first = *parts.front();
  // One in a loop of its own keeps its bytes from one iteration to the next.
  bool isBesidePool = first.op->getBlock() == pool->getBlock();
  bool isFixed = first.begin.asConstant() && first.sizes().empty();
  OpBuilder builder(isBesidePool && parts.size() == 1 ? first.op : pool);
  if (parts.size() == 1 && (isBesidePool || isFixed))
    return replace(first, writeAlloc(builder, first.op->getLoc(), policy,
                                     first.type(), first.sizes(), alignment));

  Value block = pool;
  int64_t begin = 0;
  if (llvm::all_of(parts, [](const Part *part) {
        return part->begin.asConstant() && part->end.asConstant();
      })) {
    int64_t end = begin = *first.begin.asConstant();
    for (const Part *part : parts) {
      begin = std::min(begin, *part->begin.asConstant());
      end = std::max(end, *part->end.asConstant());
    }
    begin = llvm::alignDown(begin, std::max<int64_t>(alignment, 16));
    block = writeAlloc(builder, first.op->getLoc(), policy,
                       cast<MemRefType>(pool.getType().clone({end - begin})),
                       {}, alignment);
  }
  for (const Part *part : parts)
    replaceByView(*part, block, begin);
}

static void importPool(Value pool, ArrayRef<Part> parts, const Policy &policy) {
  auto alloc = pool.getDefiningOp<memref::AllocOp>();
  if (!alloc || !llvm::all_of(pool.getUsers(), [](Operation *user) {
        return isa<memref::DeallocOp>(user) || krnl::nameOf(user) == "getref";
      })) {
    for (const Part &part : parts)
      replaceByView(part, pool, 0);
    return;
  }
  // What is worked out in a loop may differ from one iteration to the next.
  auto isSteady = [&](const Part &part) {
    return part.op->getBlock() == alloc->getBlock() ||
           (part.begin.asConstant() && part.end.asConstant());
  };
  auto endsBefore = [](const Part &low, const Part &high) {
    std::optional<int64_t> end = low.end.asConstant();
    std::optional<int64_t> begin = high.begin.asConstant();
    return end && begin ? *end <= *begin
                        : high.begin.plus(low.end, -1).isNatural();
  };
  llvm::IntEqClasses classes(parts.size());
  for (auto [i, a] : llvm::enumerate(parts))
    for (auto [j, b] : llvm::enumerate(parts.take_front(i)))
      if (!isSteady(a) || !isSteady(b) ||
          !(endsBefore(a, b) || endsBefore(b, a)))
        classes.join(i, j);
  classes.compress();
  SmallVector<SmallVector<const Part *>> groups(classes.getNumClasses());
  for (auto [i, part] : llvm::enumerate(parts))
    groups[classes[i]].push_back(&part);
  for (ArrayRef<const Part *> group : groups)
    separate(group, alloc, policy);

  if (!llvm::all_of(pool.getUsers(), llvm::IsaPred<memref::DeallocOp>))
    return;
  for (Operation *user : llvm::to_vector(pool.getUsers()))
    user->erase();
  alloc.erase();
}

LogicalResult krnl::importPools(ModuleOp module, const Policy &policy) {
  llvm::MapVector<Value, SmallVector<Operation *>> opsByPool;
  auto read = [&](Operation *op) -> WalkResult {
    if (nameOf(op) != "getref")
      return success();
    if (failed(readPart(op)))
      return failure();
    opsByPool[op->getOperand(0)].push_back(op);
    return success();
  };
  if (module.walk(read).wasInterrupted())
    return failure();
  // A pool may itself be a part of another, which is then replaced.
  for (ArrayRef<Operation *> ops : llvm::make_second_range(opsByPool)) {
    SmallVector<Part, 0> parts;
    for (Operation *op : ops) {
      FailureOr<Part> part = readPart(op);
      if (failed(part))
        return failure();
      parts.push_back(std::move(*part));
    }
    importPool(ops.front()->getOperand(0), parts, policy);
  }
  return success();
}
