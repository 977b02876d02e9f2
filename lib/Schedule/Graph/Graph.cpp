#include "Schedule/Graph/Graph.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

bool Node::isElementwise() const {
  return llvm::none_of(llvm::seq<unsigned>(extents.size()),
                       [&](unsigned loop) { return reduces(loop); });
}

bool Node::isCopy() const {
  return stages.empty() && outputs.size() == 1 && reads.size() == 1 &&
         reads.front().kind == Read::Kind::Operand && isElementwise();
}

SmallVector<Linear *> Node::walks() {
  SmallVector<Linear *> all;
  llvm::append_range(all, llvm::make_pointer_range(reads));
  llvm::append_range(all, llvm::make_pointer_range(outputs));
  return all;
}

void Node::forEachSource(function_ref<void(Source &)> visit) {
  for (Stage &stage : stages) {
    llvm::for_each(stage.arguments, visit);
    llvm::for_each(stage.indices, visit);
  }
  llvm::for_each(results, visit);
}

void Node::splitLoop(unsigned loop, int64_t inner) {
  extents[loop] /= inner;
  extents.insert(extents.begin() + loop + 1, inner);
  for (Linear *walk : walks()) {
    int64_t stride = walk->strides[loop];
    walk->strides.insert(walk->strides.begin() + loop, stride * inner);
  }
  named = false;
}

void Node::dropIdleReads() {
  SmallVector<Read, 3> kept;
  auto keep = [&](const Read &read) -> unsigned {
    if (!llvm::is_contained(kept, read))
      kept.push_back(read);
    return llvm::find(kept, read) - kept.begin();
  };
  forEachSource([&](Source &source) {
    if (source.kind == Source::Kind::Read)
      source.index = keep(reads[source.index]);
  });
  for (const Read &read : reads)
    if (read.kind == Read::Kind::Start || read.kind == Read::Kind::Gather)
      keep(read);
  reads = std::move(kept);
}

int Graph::add(Tensor tensor) {
  tensors.push_back(std::move(tensor));
  return int(tensors.size()) - 1;
}

int64_t Graph::bytesOf(int tensor, int64_t elements) const {
  return (elements * tensors[tensor].elementBytes + alignment - 1) & -alignment;
}

bool Graph::mayOverwrite(const Node &node, unsigned output, int tensor) const {
  const Use &write = node.outputs[output];
  const Tensor &from = tensors[tensor], &to = tensors[write.tensor];
  if (!from.isTemporary() || tensor == write.tensor ||
      from.element != to.element || from.size() != to.size() ||
      (to.border && (!to.border->inside || from.border != to.border ||
                     from.shape != to.shape)))
    return false;
  return llvm::all_of(node.reads, [&](const Read &read) {
    if (read.tensor != tensor)
      return true;
    bool isOnce =
        read.kind == Read::Kind::Start
            ? read.output == output && node.outputs.size() == 1
            : read.kind == Read::Kind::Operand && node.isElementwise();
    return isOnce && Linear(read) == Linear(write);
  });
}

Node schedule::makeCopy(Shape extents, const Use &from, const Use &to,
                        Operation *origin) {
  Node node;
  node.extents = std::move(extents);
  static_cast<Use &>(node.reads.emplace_back()) = from;
  node.outputs.push_back(to);
  node.results.push_back({Source::Kind::Read});
  node.origin = origin;
  return node;
}
