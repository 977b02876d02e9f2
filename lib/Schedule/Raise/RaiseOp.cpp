#include "Schedule/Raise/RaiseOp.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Keeps all arithmetic on element offsets, sizes and trips within 64 bits.
constexpr int64_t maxElementOffset = int64_t(1) << 36;
constexpr double maxIterations = 1e17;

/// Returns whether all values of `access` lie between 0 and `maxElementOffset`.
static bool isAddressable(const AccessMap &access, ArrayRef<int64_t> extents) {
  auto last = double(access.offset);
  for (auto [stride, extent] : llvm::zip(access.strides, extents)) {
    if (stride < 0 || extent < 1 || extent > maxElementOffset)
      return false;
    last += double(stride) * double(extent - 1);
  }
  return access.offset >= 0 && last < double(maxElementOffset);
}

namespace {
/// Splits each loop that an indexing map divides by a constant into two, in
/// which the quotient and the remainder are linear.
class LoopSplitter {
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
      replacements[old] = outer;
      if (divisor == 1)
        continue;
      AffineExpr inner = getAffineDimExpr(parts.size(), context);
      parts.push_back(divisor);
      replacements[old] = outer * divisor + inner;
      replacements[old.floorDiv(divisor)] = outer;
      replacements[old % divisor] = inner;
    }
    extents = parts;
  }

  /// Returns `index` in terms of the split loops.
  AffineExpr rename(AffineExpr index) const {
    return replacements.empty() ? index : index.replace(replacements);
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

  DenseMap<AffineExpr, AffineExpr> replacements;
};

class OpRaiser {
public:
  OpRaiser(Operation *op, const DataLayout &layout) : op(op), layout(layout) {
    node.sourceOp = op;
  }

  std::optional<RaisedOp> run() {
    bool isRaised = false;
    if (auto copy = dyn_cast<memref::CopyOp>(op))
      isRaised = raiseCopy(copy);
    else if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      isRaised = raiseStructured(structured);
    else
      refuse("it is not a linalg op or a copy");
    if (!isRaised || !checkOutputs())
      return std::nullopt;
    node.dropUnusedReads();
    return RaisedOp{std::move(node), roots.takeVector()};
  }

  RefusalText refusal;

private:
  bool refuse(RefusalText reason) {
    refusal = reason;
    return false;
  }

  int indexOf(Value root) {
    roots.insert(root);
    return int(llvm::find(roots, root) - roots.begin());
  }

  /// Returns the map that is 0 in all iterations.
  AccessMap zeroMap() const { return {0, Shape(node.extents.size())}; }

  void clearStridesOfUnitLoops(AccessMap &access) const {
    for (auto [stride, extent] : llvm::zip(access.strides, node.extents))
      stride *= extent > 1;
  }

  bool setExtents(ArrayRef<int64_t> extents) {
    if (ShapedType::isDynamicShape(extents))
      return refuse("it has a dynamic size");
    node.extents.assign(extents.begin(), extents.end());
    double iterations = 1;
    for (int64_t extent : extents)
      iterations *= double(extent);
    if (iterations >= maxIterations || !isAddressable(zeroMap(), extents))
      return refuse("it has no iterations, or too many");
    return true;
  }

  bool checkType(Type any) {
    auto type = dyn_cast<MemRefType>(any);
    if (!type || !type.hasStaticShape())
      return refuse("it has a dynamic size");
    if (type.getMemorySpace())
      return refuse("an operand is in another memory space");
    if (isa<BaseMemRefType>(type.getElementType()) ||
        !elementLayout(type.getElementType(), layout))
      return refuse("an operand's elements are memrefs, or have no size");
    return type.isStrided() || refuse("an operand's layout is not strided");
  }

  /// Finds the root of `memref`, and maps its subscripts to elements of that.
  bool raiseView(Value memref, TensorAccess &view) {
    if (!checkType(memref.getType()))
      return false;
    auto type = cast<MemRefType>(memref.getType());
    (void)type.getStridesAndOffset(view.strides, view.offset);
    Value root = stripViews(memref, std::mem_fn(&ViewInfo::isPlain));
    auto whole = dyn_cast<MemRefType>(root.getType());
    bool isDenseRoot =
        whole && whole.hasStaticShape() && whole.getLayout().isIdentity();
    if (ShapedType::isDynamic(view.offset) || !isDenseRoot) {
      root = memref;
      view.offset = 0;
    }
    for (auto [stride, size] : llvm::zip(view.strides, type.getShape()))
      stride = size == 1 ? 0 : stride;
    if (!isAddressable(view, type.getShape()))
      return refuse("an operand has a dynamic, negative or huge stride");
    if (root != memref &&
        (staticBytes(whole, layout) >= maxElementOffset ||
         view.maxValue(type.getShape()) >= whole.getNumElements()))
      return refuse("a view reaches past its buffer, or that is huge");
    view.tensor = indexOf(root);
    return true;
  }

  /// Finds the element of `operand` that each iteration uses.
  bool raiseAccess(Value operand, AffineMap map, TensorAccess &access) {
    if (!isa<BaseMemRefType>(operand.getType())) {
      access = {zeroMap(), indexOf(operand)};
      return true;
    }
    TensorAccess view;
    if (!raiseView(operand, view))
      return false;
    access = {zeroMap(), view.tensor};
    access.offset = view.offset;
    for (auto [index, stride] : llvm::zip(map.getResults(), view.strides))
      if (!addIndex(loops.rename(index), stride, access))
        return refuse("an indexing map is not linear, or has a negative term");
    clearStridesOfUnitLoops(access);
    return isAddressable(access, node.extents) ||
           refuse("an indexing map reaches too far");
  }

  ScalarSource addRead(const TensorAccess &access,
                       TensorRead::Kind kind = TensorRead::Kind::Operand,
                       Value view = {}) {
    unsigned output = kind == TensorRead::Kind::Init ? node.outputs.size() : 0;
    node.reads.push_back({access, kind, output, view});
    return {ScalarSource::Kind::Read, unsigned(node.reads.size() - 1)};
  }

  bool raiseCopy(memref::CopyOp copy) {
    if (!checkType(copy.getTarget().getType()))
      return false;
    auto type = cast<MemRefType>(copy.getTarget().getType());
    AffineMap map =
        AffineMap::getMultiDimIdentityMap(type.getRank(), op->getContext());
    TensorAccess from, to;
    if (!setExtents(type.getShape()) ||
        !raiseAccess(copy.getSource(), map, from) ||
        !raiseAccess(copy.getTarget(), map, to))
      return false;
    node = makeCopy(node.extents, from, to, op);
    return true;
  }

  bool raiseOperand(linalg::LinalgOp structured, OpOperand &operand,
                    Payload &payload) {
    bool isUsed = structured.payloadUsesValueFromOperand(&operand);
    bool isOutput = structured.isDpsInit(&operand);
    ScalarSource &source = payload.arguments.emplace_back();
    if (!isUsed && !isOutput)
      return true;
    TensorAccess access;
    if (!raiseAccess(operand.get(), structured.getMatchingIndexingMap(&operand),
                     access))
      return false;
    if (isUsed && isOutput &&
        countDistinct(access, node.extents) != product(node.extents)) {
      source = {ScalarSource::Kind::Output, unsigned(node.outputs.size())};
      addRead(access, TensorRead::Kind::Init);
    } else if (isUsed) {
      source = addRead(access);
    }
    if (isOutput)
      node.outputs.push_back(access);
    return true;
  }

  void raiseIndex(linalg::IndexOp index, Payload &payload) {
    TensorAccess value{zeroMap()};
    addIndex(loops.rename(getAffineDimExpr(index.getDim(), op->getContext())),
             1, value);
    clearStridesOfUnitLoops(value);
    payload.indices.resize(node.extents.size());
    payload.indices[index.getDim()] = addRead(value, TensorRead::Kind::Index);
    node.isNamed = false;
  }

  bool raiseBodyOp(Operation *inner, Payload &payload) {
    node.arithmetic += arithmeticCostOf(inner);
    if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(inner))
      if (arith::FastMathFlagsAttr flags = flagged.getFastMathFlagsAttr())
        node.hasFastMath |= flags.getValue() != arith::FastMathFlags::none;
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      raiseIndex(index, payload);
      return true;
    }
    if (isa<memref::LoadOp, memref::DimOp>(inner)) {
      TensorAccess view;
      if (!raiseView(inner->getOperand(0), view))
        return false;
      view.strides = zeroMap().strides;
      addRead(view, TensorRead::Kind::Gather, inner->getOperand(0));
      return true;
    }
    // Whether a value may be a symbol depends on what defines it.
    if (auto apply = dyn_cast<affine::AffineApplyOp>(inner);
        apply && apply.getMap().getNumSymbols())
      return refuse("its body has an affine.apply with symbols");
    auto isMemRef = llvm::IsaPred<BaseMemRefType>;
    if (isa<linalg::LinalgOp>(inner) ||
        llvm::any_of(inner->getOperandTypes(), isMemRef) ||
        llvm::any_of(inner->getResultTypes(), isMemRef))
      return refuse("its body has a linalg op, or does more with a memref "
                    "than load from it");
    node.hasAssert |= isa<cf::AssertOp>(inner);
    return isa<cf::AssertOp>(inner) || isMemoryEffectFree(inner) ||
           inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
           refuse("its body has side effects");
  }

  /// Gives the node its results. A body that only yields makes it a copy.
  void addResults(Payload payload) {
    Block *body = payload.body;
    if (llvm::hasSingleElement(*body) && node.outputs.size() == 1 &&
        node.isElementwise()) {
      Value yielded = body->getTerminator()->getOperand(0);
      auto argument = dyn_cast<BlockArgument>(yielded);
      node.results.push_back(argument && argument.getOwner() == body
                                 ? payload.arguments[argument.getArgNumber()]
                                 : addRead({zeroMap(), indexOf(yielded)}));
      node.isNamed = false;
      return;
    }
    node.payloads.push_back(std::move(payload));
    for (unsigned result : llvm::seq<unsigned>(node.outputs.size()))
      node.results.push_back({ScalarSource::Kind::Payload, 0, result});
  }

  bool raiseStructured(linalg::LinalgOp structured) {
    Block *body = structured.getBlock();
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!structured.hasPureBufferSemantics() || !structured.getNumDpsInits())
      return refuse("it writes no memref, or uses tensors");
    if (generic && generic.getLibraryCall())
      return refuse("it names a library call");
    if (body->getNumArguments() != op->getNumOperands())
      return refuse("its body does not take each operand");
    if (!structured.getShapesToLoopsMap())
      return refuse("its operands do not give the extents of its loops");
    Shape extents(structured.getStaticLoopRanges());
    loops.split(structured.getIndexingMapsArray(), extents);
    if (!setExtents(extents))
      return false;

    Payload payload{body, {}, {}};
    node.isNamed = !generic && extents.size() == structured.getNumLoops();
    for (OpOperand &operand : op->getOpOperands())
      if (!raiseOperand(structured, operand, payload))
        return false;
    WalkResult walked = body->walk([&](Operation *inner) {
      return WalkResult(success(raiseBodyOp(inner, payload)));
    });
    if (walked.wasInterrupted())
      return false;
    addResults(std::move(payload));
    return true;
  }

  /// Checks that each loop steps through every output or reduces into them all.
  bool checkOutputs() {
    for (const TensorAccess &output : node.outputs) {
      if (!countDistinct(output, node.extents))
        return refuse("it may write one element in several iterations");
      for (auto [stride, first] :
           llvm::zip(output.strides, node.outputs.front().strides))
        if (!stride != !first)
          return refuse("a loop reduces into only some of its outputs");
    }
    return true;
  }

  Operation *op;
  const DataLayout &layout;
  GraphNode node;
  LoopSplitter loops;
  SetVector<Value, SmallVector<Value>> roots;
};
} // namespace

std::optional<RaisedOp> schedule::raiseOp(Operation *op,
                                          const DataLayout &layout,
                                          RefusalText *refusal) {
  OpRaiser raiser(op, layout);
  std::optional<RaisedOp> raised = raiser.run();
  assert(raised.has_value() == raiser.refusal.empty() &&
         "a refusal must have a reason");
  if (refusal)
    *refusal = raiser.refusal;
  return raised;
}
