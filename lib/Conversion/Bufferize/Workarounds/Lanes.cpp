#include "Conversion/Bufferize/Workarounds/Lanes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

bool berth::hasPackedLanes(VectorType type) {
  return type.getElementType().isIntOrFloat() &&
         (type.getElementTypeBitWidth() < 8 ||
          !llvm::isPowerOf2_32(type.getElementTypeBitWidth()));
}

namespace {
/// One op that moves a vector from or to a memref, in terms common to them all.
struct VectorAccess {
  Value memref;
  SmallVector<Value> start;
  VectorType type;
  /// The vector that is written; null for a read.
  Value stored = nullptr;
  Value mask = nullptr;
  /// What a read gives for the lanes that are masked off, if not `padding`.
  Value passThru = nullptr;
  /// For a gather or a scatter: how far from `start` each lane lies.
  Value offsets = nullptr;
  /// Whether the lanes that are not masked off lie side by side.
  bool isCompressed = false;
  /// For a transfer: the dimension of the memref that each of the vector runs
  /// along, whether it may leave the memref, and what a read then gives.
  AffineMap map = {};
  SmallVector<bool> inBounds = {};
  Value padding = nullptr;

  MemRefType memrefType() const { return cast<MemRefType>(memref.getType()); }
};

/// Writes the loop for one access. Vectors are flattened, and a lane is a
/// position in them.
class LaneLoop {
public:
  LaneLoop(Operation *before, VectorAccess given)
      : builder(before->getLoc(), before), access(std::move(given)) {
    for (Value *vector :
         {&access.stored, &access.mask, &access.passThru, &access.offsets})
      if (*vector)
        *vector = reshape(*vector, flat(cast<VectorType>(vector->getType())));
    if (!access.map)
      access.map = AffineMap::getMinorIdentityMap(
          access.start.size(), access.offsets ? 0 : access.type.getRank(),
          builder.getContext());
  }

  /// Returns the vector that is read, or null for a write.
  Value write() {
    Value count = index(access.type.getNumElements());
    if (access.type.isScalable())
      count = arith::MulIOp::create(builder, count,
                                    vector::VectorScaleOp::create(builder));
    Value zero = index(0), one = index(1);
    // The loop carries the count of lanes moved, and what has been read.
    SmallVector<Value> first = {zero};
    if (!access.stored)
      first.push_back(unreadLanes());
    auto loop = scf::ForOp::create(builder, zero, count, one, first);
    builder.setInsertionPointToStart(loop.getBody());
    Value lane = loop.getInductionVar();
    ValueRange carried = loop.getRegionIterArgs();
    SmallVector<Value> coordinates = delinearize(
        lane, llvm::map_to_vector(access.type.getShape(),
                                  [&](int64_t size) { return index(size); }));
    scf::YieldOp::create(
        builder, writeIf(isEnabled(lane, coordinates), carried, [&] {
          SmallVector<Value> position = locate(lane, coordinates, carried[0]);
          SmallVector<Value> next = {
              arith::AddIOp::create(builder, carried[0], one)};
          if (access.stored)
            store(lane, position);
          else
            next.push_back(vector::InsertOp::create(
                builder, load(position), carried[1], OpFoldResult(lane)));
          return next;
        }));
    builder.setInsertionPointAfter(loop);
    return access.stored ? nullptr : reshape(loop.getResult(1), access.type);
  }

private:
  static VectorType flat(VectorType type) {
    return VectorType::get({type.getNumElements()}, type.getElementType(),
                           {type.isScalable()});
  }
  Value reshape(Value vector, VectorType type) {
    return vector.getType() == type
               ? vector
               : vector::ShapeCastOp::create(builder, type, vector);
  }
  Value index(int64_t number) {
    return arith::ConstantIndexOp::create(builder, number);
  }
  Value sizeOf(int64_t dimension) {
    return builder.createOrFold<memref::DimOp>(access.memref, dimension);
  }
  Value laneOf(Value vector, Value lane) {
    return vector::ExtractOp::create(builder, vector, OpFoldResult(lane));
  }

  Value unreadLanes() {
    if (access.passThru)
      return access.passThru;
    if (access.padding)
      return vector::BroadcastOp::create(builder, flat(access.type),
                                         access.padding);
    return ub::PoisonOp::create(builder, flat(access.type));
  }

  SmallVector<Value> delinearize(Value number, ArrayRef<Value> sizes) {
    SmallVector<Value> digits(sizes.size());
    for (size_t i = sizes.size(); i-- > 0;) {
      digits[i] =
          i ? arith::RemUIOp::create(builder, number, sizes[i]) : number;
      if (i)
        number = arith::DivUIOp::create(builder, number, sizes[i]);
    }
    return digits;
  }

  /// Returns `digit` appended to `number`, in a place that has `size` values.
  Value append(Value number, Value size, Value digit) {
    return builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(number, size), digit);
  }

  /// Returns what `then` gives if `condition` is null or holds, else
  /// `otherwise`.
  SmallVector<Value> writeIf(Value condition, ValueRange otherwise,
                             function_ref<SmallVector<Value>()> then) {
    if (!condition)
      return then();
    auto branch =
        scf::IfOp::create(builder, otherwise.getTypes(), condition,
                          /*addThenBlock=*/true, /*addElseBlock=*/true);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, then());
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, otherwise);
    return branch.getResults();
  }

  /// The mask of a transfer has its dimensions in the memref's order, and none
  /// for a broadcast.
  Value isEnabled(Value lane, ArrayRef<Value> coordinates) {
    if (!access.mask || access.offsets)
      return access.mask ? laneOf(access.mask, lane) : nullptr;
    Value inMask = index(0);
    for (size_t dimension : llvm::seq(access.start.size()))
      if (auto i =
              access.map.getResultPosition(builder.getAffineDimExpr(dimension)))
        inMask =
            append(inMask, index(access.type.getDimSize(*i)), coordinates[*i]);
    return laneOf(access.mask, inMask);
  }

  SmallVector<Value> locate(Value lane, ArrayRef<Value> coordinates,
                            Value moved) {
    SmallVector<Value> position = access.start;
    if (access.offsets) {
      // Vectorizers let an offset run on into the next row.
      SmallVector<Value> sizes;
      Value number = index(0);
      for (auto [i, first] : llvm::enumerate(position))
        number = append(number, sizes.emplace_back(sizeOf(i)), first);
      Value offset = getValueOrCreateCastToIndexLike(
          builder, builder.getLoc(), builder.getIndexType(),
          laneOf(access.offsets, lane));
      return delinearize(arith::AddIOp::create(builder, number, offset), sizes);
    }
    for (auto [along, coordinate] :
         llvm::zip(access.map.getResults(), coordinates))
      if (auto dimension = dyn_cast<AffineDimExpr>(along))
        position[dimension.getPosition()] =
            arith::AddIOp::create(builder, position[dimension.getPosition()],
                                  access.isCompressed ? moved : coordinate);
    return position;
  }

  /// Returns null if `position` is known to lie in the memref.
  Value isInside(ArrayRef<Value> position) {
    Value all;
    for (auto [along, isKnown] :
         llvm::zip(access.map.getResults(), access.inBounds)) {
      auto dimension = dyn_cast<AffineDimExpr>(along);
      if (!dimension || isKnown)
        continue;
      unsigned i = dimension.getPosition();
      Value one = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                        position[i], sizeOf(i));
      all = all ? arith::AndIOp::create(builder, all, one) : one;
    }
    return all;
  }

  Value load(ArrayRef<Value> position) {
    return writeIf(isInside(position), access.padding,
                   [&]() -> SmallVector<Value> {
                     return {memref::LoadOp::create(builder, access.memref,
                                                    position)};
                   })
        .front();
  }

  void store(Value lane, ArrayRef<Value> position) {
    writeIf(isInside(position), {}, [&] {
      memref::StoreOp::create(builder, laneOf(access.stored, lane),
                              access.memref, position);
      return SmallVector<Value>();
    });
  }

  ImplicitLocOpBuilder builder;
  VectorAccess access;
};
} // namespace

static std::optional<VectorAccess> describe(Operation *op) {
  using namespace vector;
  auto plain = [](auto op) {
    return VectorAccess{op.getBase(), op.getIndices(), op.getVectorType()};
  };
  auto masked = [](VectorAccess access, Value mask, Value passThru,
                   Value stored) {
    access.mask = mask;
    access.passThru = passThru;
    access.stored = stored;
    return access;
  };
  auto transfer = [&](auto op, Value padding, Value stored) {
    VectorAccess access = masked(plain(op), op.getMask(), nullptr, stored);
    access.map = op.getPermutationMap();
    access.inBounds = op.getInBoundsValues();
    access.padding = padding;
    return access;
  };
  auto indexed = [](auto op) {
    VectorAccess access{op.getBase(), op.getOffsets(), op.getVectorType()};
    access.offsets = op.getIndices();
    return access;
  };
  std::optional<VectorAccess> access =
      TypeSwitch<Operation *, std::optional<VectorAccess>>(op)
          .Case([&](LoadOp op) { return plain(op); })
          .Case([&](StoreOp op) {
            return masked(plain(op), nullptr, nullptr, op.getValueToStore());
          })
          .Case<MaskedLoadOp, ExpandLoadOp>([&](auto op) {
            return masked(plain(op), op.getMask(), op.getPassThru(), nullptr);
          })
          .Case<MaskedStoreOp, CompressStoreOp>([&](auto op) {
            return masked(plain(op), op.getMask(), nullptr,
                          op.getValueToStore());
          })
          .Case([&](GatherOp op) {
            return masked(indexed(op), op.getMask(), op.getPassThru(), nullptr);
          })
          .Case([&](ScatterOp op) {
            return masked(indexed(op), op.getMask(), nullptr,
                          op.getValueToStore());
          })
          .Case([&](TransferReadOp op) {
            return transfer(op, op.getPadding(), nullptr);
          })
          .Case([&](TransferWriteOp op) {
            return transfer(op, nullptr, op.getValueToStore());
          })
          .Default([](Operation *) { return std::nullopt; });
  if (!access || !isa<MemRefType>(access->memref.getType()) ||
      access->memrefType().getElementType() != access->type.getElementType() ||
      (access->type.isScalable() && access->type.getRank() > 1))
    return std::nullopt;
  access->isCompressed = isa<ExpandLoadOp, CompressStoreOp>(op);
  if (auto outer = dyn_cast<MaskOp>(op->getParentOp())) {
    access->mask = outer.getMask();
    if (outer.hasPassthru())
      access->passThru = outer.getPassthru();
  }
  return access;
}

static bool needsLoop(Operation *op, const VectorAccess &access) {
  // Workaround vector-of-bits: upstream moves the bytes of a vector as they
  // are, although its lanes are packed and the elements of the memref are not.
  if (hasPackedLanes(access.type) &&
      (access.type.getNumElements() > 1 || access.type.isScalable()))
    return true;
  // Workaround vector-access-forms: upstream has no lowering for a transfer
  // with a pass-through, for other ops than transfers and gathers in two or
  // more dimensions, nor for a stride between lanes. It takes the rows of a
  // gather's source to follow each other, even in a slice.
  if (isa<VectorTransferOpInterface>(op))
    return bool(access.passThru);
  MemRefType type = access.memrefType();
  if (access.offsets && !type.areTrailingDimsContiguous(type.getRank()) &&
      !type.getLayout().isIdentity())
    return true;
  return (access.type.getRank() > 1 && !isa<vector::GatherOp>(op)) ||
         (access.type.getNumElements() > 1 && !type.isLastDimUnitStride());
}

/// Turns an affine access of a vector into one of the vector dialect, if it may
/// need a loop.
template <typename AffineAccess>
static void lowerAffineAccess(AffineAccess op) {
  VectorType type = op.getVectorType();
  if (!hasPackedLanes(type) && type.getRank() < 2)
    return;
  IRRewriter rewriter(op);
  SmallVector<Value> operands(op.getMapOperands());
  auto position = affine::expandAffineMap(rewriter, op.getLoc(),
                                          op.getAffineMap(), operands);
  if (!position)
    return;
  if constexpr (std::is_same_v<AffineAccess, affine::AffineVectorLoadOp>)
    rewriter.replaceOpWithNewOp<vector::LoadOp>(op, type, op.getMemRef(),
                                                *position);
  else
    rewriter.replaceOpWithNewOp<vector::StoreOp>(op, op.getValueToStore(),
                                                 op.getMemRef(), *position);
}

void berth::scalarizeVectorAccesses(ModuleOp module) {
  module.walk(lowerAffineAccess<affine::AffineVectorLoadOp>);
  module.walk(lowerAffineAccess<affine::AffineVectorStoreOp>);
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (std::optional<VectorAccess> access = describe(op);
        access && needsLoop(op, *access))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    Operation *whole =
        isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op;
    if (Value read = LaneLoop(whole, *describe(op)).write())
      whole->getResult(0).replaceAllUsesWith(read);
    whole->erase();
  }
}
