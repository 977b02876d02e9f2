#include "Schedule/Raise/Describe.h"

#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Keeps all arithmetic on positions, sizes and trips within 64 bits.
constexpr int64_t maxPosition = int64_t(1) << 36;
constexpr double maxIterations = 1e17;

bool schedule::isPlainView(Operation *op) {
  return isa_and_nonnull<memref::SubViewOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp, memref::CastOp,
                         memref::TransposeOp, memref::ReinterpretCastOp>(op);
}

static bool isModest(const Linear &walk, ArrayRef<int64_t> extents) {
  auto last = double(walk.offset);
  for (auto [stride, extent] : llvm::zip(walk.strides, extents)) {
    if (stride < 0 || extent < 1 || extent > maxPosition)
      return false;
    last += double(stride) * double(extent - 1);
  }
  return walk.offset >= 0 && last < double(maxPosition);
}

static double costOf(Operation *op) {
  constexpr double ofDivision = 4, ofFunction = 10;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsTerminator>())
    return 0;
  if (isa<arith::DivFOp, arith::DivSIOp, arith::DivUIOp, arith::RemFOp,
          arith::RemSIOp, arith::RemUIOp>(op))
    return ofDivision;
  return op->getName().getDialectNamespace() == "math" ? ofFunction : 1;
}

namespace {
/// Makes a loop that a map divides by a constant two loops, in which the
/// quotient and the remainder are linear.
class SplitLoops {
public:
  void split(ArrayRef<AffineMap> maps, Shape &extents) {
    Shape divisors(extents.size(), 1);
    for (AffineMap map : maps)
      for (AffineExpr index : map.getResults())
        index.walk(
            [&](AffineExpr part) { noteDivision(part, extents, divisors); });
    if (llvm::all_of(divisors, [](int64_t divisor) { return divisor == 1; }))
      return;
    MLIRContext *context = maps.front().getContext();
    Shape parts;
    for (auto [loop, extent, divisor] : llvm::enumerate(extents, divisors)) {
      AffineExpr old = getAffineDimExpr(loop, context);
      AffineExpr outer = getAffineDimExpr(parts.size(), context);
      parts.push_back(extent / divisor);
      names[old] = outer;
      if (divisor == 1)
        continue;
      AffineExpr inner = getAffineDimExpr(parts.size(), context);
      parts.push_back(divisor);
      names[old] = outer * divisor + inner;
      names[old.floorDiv(divisor)] = outer;
      names[old % divisor] = inner;
    }
    extents = parts;
  }

  AffineExpr rename(AffineExpr index) const {
    return names.empty() ? index : index.replace(names);
  }

private:
  static void noteDivision(AffineExpr part, ArrayRef<int64_t> extents,
                           Shape &divisors) {
    if (part.getKind() != AffineExprKind::FloorDiv &&
        part.getKind() != AffineExprKind::Mod)
      return;
    auto pair = cast<AffineBinaryOpExpr>(part);
    auto loop = dyn_cast<AffineDimExpr>(pair.getLHS());
    auto divisor = dyn_cast<AffineConstantExpr>(pair.getRHS());
    if (loop && divisor && divisor.getValue() > 1 &&
        extents[loop.getPosition()] > 0 &&
        extents[loop.getPosition()] % divisor.getValue() == 0)
      divisors[loop.getPosition()] = divisor.getValue();
  }

  DenseMap<AffineExpr, AffineExpr> names;
};

class Describer {
public:
  Describer(Operation *op, const DataLayout &layout) : op(op), layout(layout) {
    node.origin = op;
  }

  std::optional<Description> run() {
    auto copy = dyn_cast<memref::CopyOp>(op);
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!(copy ? addCopy(copy) : structured && addStructured(structured)) ||
        !writesEachOnce())
      return std::nullopt;
    node.dropIdleReads();
    return Description{std::move(node), roots.takeVector()};
  }

private:
  int indexOf(Value root) {
    roots.insert(root);
    return int(llvm::find(roots, root) - roots.begin());
  }

  bool setExtents(ArrayRef<int64_t> extents) {
    node.extents.assign(extents.begin(), extents.end());
    double iterations = 1;
    for (int64_t extent : extents)
      iterations *= double(extent);
    return iterations < maxIterations && isModest(still(), extents);
  }

  Linear still() const { return {0, Shape(node.extents.size())}; }

  /// The root of a view, and where each of its elements lies in that.
  std::optional<Use> viewOf(Value memref) {
    auto type = dyn_cast<MemRefType>(memref.getType());
    Use view;
    if (!type || !type.hasStaticShape() || type.getMemorySpace() ||
        isa<BaseMemRefType>(type.getElementType()) ||
        !elementLayout(type.getElementType(), layout) ||
        failed(type.getStridesAndOffset(view.strides, view.offset)))
      return std::nullopt;
    Value root = memref;
    while (isPlainView(root.getDefiningOp()))
      root = root.getDefiningOp()->getOperand(0);
    auto whole = dyn_cast<MemRefType>(root.getType());
    if (ShapedType::isDynamic(view.offset) || !whole ||
        !whole.hasStaticShape() || !whole.getLayout().isIdentity()) {
      root = memref;
      view.offset = 0;
    }
    for (auto [stride, size] : llvm::zip(view.strides, type.getShape()))
      stride = size == 1 ? 0 : stride;
    if (!isModest(view, type.getShape()) ||
        (root != memref &&
         (staticBytes(whole, layout) >= maxPosition ||
          view.last(type.getShape()) >= whole.getNumElements())))
      return std::nullopt;
    view.tensor = indexOf(root);
    return view;
  }

  std::optional<Use> useOf(Value operand, AffineMap map) {
    if (!isa<BaseMemRefType>(operand.getType()))
      return Use{still(), indexOf(operand)};
    std::optional<Use> view = viewOf(operand);
    if (!view)
      return std::nullopt;
    Use use{still(), view->tensor};
    use.offset = view->offset;
    for (auto [index, stride] : llvm::zip(map.getResults(), view->strides))
      if (!addIndex(loops.rename(index), stride, use))
        return std::nullopt;
    for (auto [stride, extent] : llvm::zip(use.strides, node.extents))
      stride *= extent > 1;
    return isModest(use, node.extents) ? std::optional(use) : std::nullopt;
  }

  Source addRead(const Use &use, Read::Kind kind = Read::Kind::Operand,
                 Value view = {}) {
    unsigned output = kind == Read::Kind::Start ? node.outputs.size() : 0;
    node.reads.push_back({use, kind, output, view});
    return {Source::Kind::Read, unsigned(node.reads.size() - 1)};
  }

  bool addCopy(memref::CopyOp copy) {
    auto type = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!type || !setExtents(type.getShape()))
      return false;
    AffineMap map =
        AffineMap::getMultiDimIdentityMap(type.getRank(), op->getContext());
    std::optional<Use> from = useOf(copy.getSource(), map);
    std::optional<Use> to = useOf(copy.getTarget(), map);
    if (from && to)
      node = makeCopy(node.extents, *from, *to, op);
    return from && to;
  }

  bool addOperand(linalg::LinalgOp structured, OpOperand &operand,
                  Stage &stage) {
    bool isUsed = structured.payloadUsesValueFromOperand(&operand);
    bool isOutput = structured.isDpsInit(&operand);
    Source &source = stage.arguments.emplace_back();
    if (!isUsed && !isOutput)
      return true;
    std::optional<Use> use =
        useOf(operand.get(), structured.getMatchingIndexingMap(&operand));
    if (!use)
      return false;
    if (isUsed && isOutput &&
        countDistinct(*use, node.extents) != product(node.extents)) {
      source = {Source::Kind::Output, unsigned(node.outputs.size())};
      addRead(*use, Read::Kind::Start);
    } else if (isUsed) {
      source = addRead(*use);
    }
    if (isOutput)
      node.outputs.push_back(*use);
    return true;
  }

  bool addToBody(Operation *inner, Stage &stage) {
    node.cost += costOf(inner);
    if (auto op = dyn_cast<arith::ArithFastMathInterface>(inner))
      if (arith::FastMathFlagsAttr flags = op.getFastMathFlagsAttr())
        node.fastMath |= flags.getValue() != arith::FastMathFlags::none;
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      Use position{still()};
      addIndex(loops.rename(getAffineDimExpr(index.getDim(), op->getContext())),
               1, position);
      for (auto [stride, extent] : llvm::zip(position.strides, node.extents))
        stride *= extent > 1;
      stage.indices.resize(node.extents.size());
      stage.indices[index.getDim()] = addRead(position, Read::Kind::Index);
      node.named = false;
      return true;
    }
    if (isa<memref::LoadOp, memref::DimOp>(inner)) {
      std::optional<Use> view = viewOf(inner->getOperand(0));
      if (view)
        addRead({{view->offset, still().strides}, view->tensor},
                Read::Kind::Gather, inner->getOperand(0));
      return view.has_value();
    }
    // Whether a value may be a symbol depends on what defines it.
    if (auto apply = dyn_cast<affine::AffineApplyOp>(inner);
        apply && apply.getMap().getNumSymbols())
      return false;
    node.asserts |= isa<cf::AssertOp>(inner);
    return !isa<linalg::LinalgOp>(inner) &&
           llvm::none_of(inner->getOperandTypes(),
                         llvm::IsaPred<BaseMemRefType>) &&
           llvm::none_of(inner->getResultTypes(),
                         llvm::IsaPred<BaseMemRefType>) &&
           (isa<cf::AssertOp>(inner) || isMemoryEffectFree(inner) ||
            inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>());
  }

  bool addStructured(linalg::LinalgOp structured) {
    Block *body = structured.getBlock();
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!structured.hasPureBufferSemantics() || !structured.getNumDpsInits() ||
        body->getNumArguments() != op->getNumOperands() ||
        (generic && generic.getLibraryCall()) ||
        !structured.getShapesToLoopsMap())
      return false;
    Shape extents(structured.getStaticLoopRanges());
    loops.split(structured.getIndexingMapsArray(), extents);
    if (!setExtents(extents))
      return false;
    Stage stage{body, {}, {}};
    node.named = !generic && extents.size() == structured.getNumLoops();
    for (OpOperand &operand : op->getOpOperands())
      if (!addOperand(structured, operand, stage))
        return false;
    if (body->walk([&](Operation *inner) {
              return WalkResult(success(addToBody(inner, stage)));
            })
            .wasInterrupted())
      return false;

    if (llvm::hasSingleElement(*body) && node.outputs.size() == 1 &&
        node.isElementwise()) {
      Value yielded = body->getTerminator()->getOperand(0);
      auto argument = dyn_cast<BlockArgument>(yielded);
      node.results.push_back(argument && argument.getOwner() == body
                                 ? stage.arguments[argument.getArgNumber()]
                                 : addRead({still(), indexOf(yielded)}));
      node.named = false;
      return true;
    }
    node.stages.push_back(std::move(stage));
    for (unsigned result : llvm::seq<unsigned>(node.outputs.size()))
      node.results.push_back({Source::Kind::Stage, 0, result});
    return true;
  }

  /// Each loop must either step through every output or reduce into them all.
  bool writesEachOnce() const {
    return llvm::all_of(node.outputs, [&](const Use &output) {
      return countDistinct(output, node.extents) &&
             llvm::all_of(llvm::seq<unsigned>(node.extents.size()),
                          [&](unsigned loop) {
                            return !output.strides[loop] ==
                                   !node.outputs.front().strides[loop];
                          });
    });
  }

  Operation *op;
  const DataLayout &layout;
  Node node;
  SplitLoops loops;
  SetVector<Value, SmallVector<Value>> roots;
};
} // namespace

std::optional<Description> schedule::describe(Operation *op,
                                              const DataLayout &layout) {
  return Describer(op, layout).run();
}
