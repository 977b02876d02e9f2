#include "Schedule/Raise/RegionBuilder.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "Schedule/Graph/Time.h"
#include "Schedule/Raise/Folding.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Each write looks at every piece of its buffer.
constexpr size_t maxPieces = 256;

RegionBuilder::RegionBuilder(const FunctionModel &model,
                             const BufferAliasAnalysis &aliases,
                             const FunctionMemory &memory, const Target &target)
    : model(model), aliases(aliases), memory(memory) {
  graph.alignment = memory.alignment;
  graph.target = target;
}

/// Returns whether `op` could give other bits if the elements of the buffers
/// that pass `isConstant` reached it as constants.
static bool foldsDifferently(const RaisedOp &op,
                             function_ref<bool(Value)> isConstant) {
  if (op.node.payloads.empty())
    return false;
  const Payload &payload = op.node.payloads.front();
  auto count = [&](bool seesBuffers) {
    return countFoldable(*payload.body, [&](unsigned argument) {
      ScalarSource source = payload.arguments[argument];
      if (source.kind != ScalarSource::Kind::Read)
        return false;
      Value root = op.rootOf(op.node.reads[source.index]);
      return isMemRef(root) ? seesBuffers && isConstant(root)
                            : matchPattern(root, m_Constant());
    });
  };
  return count(true) > count(false);
}

bool RegionBuilder::mayOverlap(Value root, const OriginSet &others) const {
  return !aliases.alias(model, memory.pointsTo.originsOf(root), others).isNo();
}

bool RegionBuilder::holdsDataBefore(Value root, Operation *op) const {
  const PointSet *lifetime = memory.lifetimeOf(root);
  return !lifetime || lifetime->contains(memory.flow.pointsOf(op).first - 1);
}

/// Checks that no other operand of `op` overlaps `output`, but for a read of
/// the very element that is then written.
RefusalText
RegionBuilder::checkOperandOverlap(const RaisedOp &op,
                                   const TensorAccess &output) const {
  const GraphNode &node = op.node;
  const OriginSet &target = memory.pointsTo.originsOf(op.rootOf(output));
  auto overlaps = [&](const TensorAccess &access) {
    Value root = op.rootOf(access);
    return root && isMemRef(root) &&
           (access.tensor == output.tensor || mayOverlap(root, target));
  };
  if (llvm::count_if(node.outputs, overlaps) != 1)
    return "two of its outputs may overlap";
  for (const TensorRead &read : node.reads) {
    if (!overlaps(read))
      continue;
    bool readsOnce =
        read.kind == TensorRead::Kind::Init ||
        (read.kind == TensorRead::Kind::Operand && node.isElementwise());
    if (!readsOnce || TensorAccess(read) != output)
      return "its output may overlap an input";
    if (!written.contains(op.rootOf(output)))
      return "it updates a buffer that was written before the region";
  }
  return {};
}

RefusalText RegionBuilder::checkWrite(const RaisedOp &op,
                                      const TensorAccess &output) const {
  Value root = op.rootOf(output);
  auto type = dyn_cast<MemRefType>(root.getType());
  if (!type || !memref::isStaticShapeAndContiguousRowMajor(type))
    return "it writes a buffer that is not dense";
  const GraphNode &node = op.node;
  std::optional<TensorBox> box =
      BufferContents::boxOf(output, node.extents, type.getShape());
  const auto *found = written.find(root);
  const BufferContents *contents =
      found == written.end() ? nullptr : found->second.get();
  if (!box && !(contents && contents->isFilled() && node.isCopy()))
    return "it writes scattered elements of a buffer";

  if (contents && contents->countPieces() > maxPieces)
    return "its output has been written in too many pieces";
  if (!contents) {

    if (mayOverlap(root, readMemory))
      return "it writes memory that the region may have read as an input";
    if (mayOverlap(root, writtenMemory))
      return "its output may overlap another buffer that the region writes";
    if (box->size != type.getShape() && holdsDataBefore(root, node.sourceOp))
      return "it writes part of a buffer that holds earlier data";
  }
  return checkOperandOverlap(op, output);
}

RefusalText RegionBuilder::check(const RaisedOp &op) const {
  for (const TensorRead &read : op.node.reads) {
    Value root = op.rootOf(read);
    if (root && isMemRef(root) && !written.contains(root) &&
        mayOverlap(root, writtenMemory))
      return "an input may overlap a buffer that the region writes";
  }
  for (const TensorAccess &output : op.node.outputs)
    if (RefusalText refusal = checkWrite(op, output); !refusal.empty())
      return refusal;
  if (foldsDifferently(
          op, [&](Value root) { return constantBuffers.contains(root); }))
    return "a constant in place of its operand could change its last bit";
  return {};
}

void RegionBuilder::noteConstantOutputs(const RaisedOp &op) {
  bool isConstant = llvm::all_of(op.node.reads, [&](const TensorRead &read) {
    Value root = op.rootOf(read);
    if (root && isMemRef(root))
      return constantBuffers.contains(root) || memory.constantIn(root);
    return root && matchPattern(root, m_Constant());
  });
  for (const TensorAccess &output : op.node.outputs) {
    if (isConstant)
      constantBuffers.insert(op.rootOf(output));
    else
      constantBuffers.erase(op.rootOf(output));
  }
}

GraphTensor RegionBuilder::tensorLike(Value root,
                                      GraphTensor::Role role) const {
  auto type = cast<MemRefType>(root.getType());
  GraphTensor tensor(role, type.getElementType(), root.getLoc());
  tensor.shape.assign(type.getShape().begin(), type.getShape().end());
  if (tensor.isTemporary() || memory.lifetimeOf(root))
    tensor.elementBytes = elementLayout(tensor.element, memory.layout)->stride;
  return tensor;
}

BufferContents &RegionBuilder::contentsOf(Value root) {
  std::unique_ptr<BufferContents> &contents = written[root];
  if (!contents) {
    contents = std::make_unique<BufferContents>(
        graph, tensorLike(root, GraphTensor::Role::Temporary));
    writtenMemory |= memory.pointsTo.originsOf(root);
  }
  return *contents;
}

/// Returns the value of all the elements of `root`, if that is one constant.
TypedAttr RegionBuilder::splatOf(Value root) const {
  auto splat = dyn_cast_if_present<SplatElementsAttr>(memory.constantIn(root));
  Type element = getElementTypeOrSelf(root);
  if (!splat || splat.getElementType() != element ||
      !element.isSignlessIntOrIndexOrFloat())
    return nullptr;
  return cast<TypedAttr>(splat.getSplatValue<Attribute>());
}

int RegionBuilder::constantTensor(TypedAttr constant, Location location) {
  auto [found, isNew] = constants.try_emplace(constant);
  if (isNew) {
    GraphTensor tensor(GraphTensor::Role::Scalar, constant.getType(), location);
    tensor.constant = constant;
    found->second = graph.add(std::move(tensor));
  }
  return found->second;
}

int RegionBuilder::externalTensor(Value root) {
  auto [found, isNew] = externals.try_emplace(root);
  if (!isNew)
    return found->second;
  GraphTensor tensor(GraphTensor::Role::Scalar, root.getType(), root.getLoc());
  if (isMemRef(root)) {
    tensor = tensorLike(root, GraphTensor::Role::Input);
    readMemory |= memory.pointsTo.originsOf(root);
  }
  tensor.value = root;
  return found->second = graph.add(std::move(tensor));
}

/// Returns a read of `root` as an access to the tensor that holds its elements.
/// With `takesSplats`, a constant global of one value becomes a scalar.
TensorAccess RegionBuilder::resolveRead(Value root, const TensorRead &read,
                                        const GraphNode &node,
                                        bool takesSplats) {
  bool gathers = read.kind == TensorRead::Kind::Gather;
  if (auto *found = written.find(root); found != written.end())
    return gathers ? TensorAccess{read, found->second->wholeTensor()}
                   : found->second->read(read, node.extents);

  TypedAttr constant;
  if (!isMemRef(root))
    matchPattern(root, m_Constant(&constant));
  else if (!gathers && takesSplats)
    constant = splatOf(root);
  if (constant && constant.getType().isSignlessIntOrIndexOrFloat() &&
      constant.getType() == getElementTypeOrSelf(root))
    return {{0, Shape(node.extents.size())},
            constantTensor(constant, root.getLoc())};
  return {read, externalTensor(root)};
}

static double kernelCyclesOf(const RaisedOp &op, const Target &target) {
  SmallVector<KernelOperand, 4> operands;
  auto add = [&](const TensorAccess &access, bool isOutput) {
    if (Value root = op.rootOf(access); isMemRef(root))
      operands.push_back(
          {getElementTypeOrSelf(root), access.strides, isOutput});
  };
  for (const TensorRead &read : op.node.reads)
    if (read.kind == TensorRead::Kind::Operand)
      add(read, /*isOutput=*/false);
  for (const TensorAccess &output : op.node.outputs)
    add(output, /*isOutput=*/true);
  return selectNodeKernel(op.node, std::move(operands), {}, target).cycles;
}

void RegionBuilder::add(RaisedOp op) {
  GraphNode &node = op.node;
  noteConstantOutputs(op);
  // A named product or window needs its operands in memory.
  bool takesSplats =
      (!node.isNamed || node.isElementwise()) &&
      !foldsDifferently(op, [&](Value root) { return bool(splatOf(root)); });
  region.cyclesAsWritten += kernelCyclesOf(op, graph.target);
  region.ops.push_back(node.sourceOp);
  for (TensorRead &read : node.reads)
    if (Value root = op.rootOf(read))
      static_cast<TensorAccess &>(read) =
          resolveRead(root, read, node, takesSplats);
  for (TensorAccess &output : node.outputs)
    output = contentsOf(op.rootOf(output)).write(node, output);
  graph.nodes.push_back(std::move(node));
}

Interval RegionBuilder::points() const {
  return {memory.flow.pointsOf(region.ops.front()).first,
          memory.flow.pointsOf(region.ops.back()).last + 1};
}

FusionRegion RegionBuilder::finish(RegionBarrier barrier) {
  Interval all = points();
  region.barrier = barrier;
  region.outsideBytes = memory.liveBytes[all.begin];
  // Moves `root` out of the bytes outside, and returns whether it is needed
  // after the region.
  auto claim = [&](Value root) {
    const PointSet *lifetime = memory.lifetimeOf(root);
    if (lifetime && lifetime->contains(all.begin))
      region.outsideBytes -= memory.bytesOf(root);
    return !lifetime || lifetime->contains(all.end);
  };
  for (auto [root, tensor] : externals)
    if (isMemRef(root))
      graph.tensors[tensor].outlives = claim(root);
  for (auto &[root, contents] : written) {
    if (!claim(root))
      continue;
    int whole = contents->wholeTensor();
    GraphTensor &tensor = graph.tensors[whole];
    tensor.role = GraphTensor::Role::Output;
    tensor.value = root;
    tensor.outlives = true;
    if (!memory.lifetimeOf(root))
      tensor.elementBytes = 0;
  }
  for (int64_t bytes : ArrayRef(memory.liveBytes).slice(all.begin, all.size()))
    region.peakAsWritten =
        std::max(region.peakAsWritten, bytes - region.outsideBytes);
  assert(graph.writesBeforeReading() && "raising must keep writers first");
  return std::move(region);
}
