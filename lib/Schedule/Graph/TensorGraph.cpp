#include "Schedule/Graph/TensorGraph.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

bool GraphNode::isElementwise() const {
  return llvm::none_of(llvm::seq<unsigned>(extents.size()),
                       [&](unsigned loop) { return reduces(loop); });
}

bool GraphNode::isCopy() const {
  return payloads.empty() && outputs.size() == 1 && reads.size() == 1 &&
         reads.front().kind == TensorRead::Kind::Operand && isElementwise();
}

bool GraphNode::gathers() const {
  return llvm::any_of(reads, [](const TensorRead &read) {
    return read.kind == TensorRead::Kind::Gather;
  });
}

SmallVector<AccessMap *> GraphNode::accesses() {
  SmallVector<AccessMap *> all;
  llvm::append_range(all, llvm::make_pointer_range(reads));
  llvm::append_range(all, llvm::make_pointer_range(outputs));
  return all;
}

void GraphNode::forEachSource(function_ref<void(ScalarSource &)> visit) {
  for (Payload &payload : payloads) {
    llvm::for_each(payload.arguments, visit);
    llvm::for_each(payload.indices, visit);
  }
  llvm::for_each(results, visit);
}

void GraphNode::splitLoop(unsigned loop, int64_t inner) {
  extents[loop] /= inner;
  extents.insert(extents.begin() + loop + 1, inner);
  for (AccessMap *access : accesses()) {
    int64_t stride = access->strides[loop];
    access->strides.insert(access->strides.begin() + loop, stride * inner);
  }
  isNamed = false;
}

void GraphNode::dropUnusedReads() {
  SmallVector<TensorRead, 3> kept;
  auto keep = [&](const TensorRead &read) -> unsigned {
    if (!llvm::is_contained(kept, read))
      kept.push_back(read);
    return llvm::find(kept, read) - kept.begin();
  };
  forEachSource([&](ScalarSource &source) {
    if (source.kind == ScalarSource::Kind::Read)
      source.index = keep(reads[source.index]);
  });
  for (const TensorRead &read : reads)
    if (read.kind == TensorRead::Kind::Init ||
        read.kind == TensorRead::Kind::Gather)
      keep(read);
  reads = std::move(kept);
}

int TensorGraph::add(GraphTensor tensor) {
  tensors.push_back(std::move(tensor));
  return int(tensors.size()) - 1;
}

int64_t TensorGraph::bytesOf(int tensor, int64_t elements) const {
  return (elements * tensors[tensor].elementBytes + alignment - 1) & -alignment;
}

/// Returns whether `to` needs no other padding than `from` already has.
static bool hasPaddingOf(const GraphTensor &to, const GraphTensor &from) {
  return !to.padding || (to.padding->inside && from.padding == to.padding &&
                         from.shape == to.shape);
}

bool TensorGraph::mayWriteInPlace(const GraphNode &node, int tensor) const {
  const TensorAccess &write = node.outputs.front();
  const GraphTensor &from = tensors[tensor], &to = tensors[write.tensor];
  if (!from.isTemporary() || tensor == write.tensor)
    return false;
  if (from.element != to.element || from.size() != to.size() ||
      !hasPaddingOf(to, from))
    return false;
  return llvm::all_of(node.reads, [&](const TensorRead &read) {
    if (read.tensor != tensor)
      return true;
    bool readsOnce =
        read.kind == TensorRead::Kind::Init
            ? node.outputs.size() == 1
            : read.kind == TensorRead::Kind::Operand && node.isElementwise();
    return readsOnce && read.offset == write.offset &&
           read.strides == write.strides;
  });
}

bool TensorGraph::writesBeforeReading() const {
  std::vector<bool> isWritten(tensors.size());
  for (const GraphNode &node : nodes) {
    for (const TensorRead &read : node.reads)
      if (read.tensor != none && !tensors[read.tensor].isExternal() &&
          !isWritten[read.tensor])
        return false;
    for (const TensorAccess &output : node.outputs)
      isWritten[output.tensor] = true;
  }
  return true;
}

GraphNode schedule::makeCopy(Shape extents, const TensorAccess &from,
                             const TensorAccess &to, Operation *sourceOp) {
  GraphNode node;
  node.extents = std::move(extents);
  static_cast<TensorAccess &>(node.reads.emplace_back()) = from;
  node.outputs.push_back(to);
  node.results.push_back({ScalarSource::Kind::Read});
  node.sourceOp = sourceOp;
  return node;
}
