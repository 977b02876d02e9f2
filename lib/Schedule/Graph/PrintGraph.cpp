#include "Schedule/Graph/PrintGraph.h"

#include "Analysis/Labels.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

std::string schedule::shapeText(ArrayRef<int64_t> shape) {
  if (shape.empty())
    return "1";
  return llvm::join(llvm::map_range(shape, llvm::itostr), "x");
}

static StringRef roleText(GraphTensor::Role role) {
  switch (role) {
  case GraphTensor::Role::Temporary:
    return "temporary";
  case GraphTensor::Role::Input:
    return "input";
  case GraphTensor::Role::Output:
    return "output";
  case GraphTensor::Role::Scalar:
    return "scalar";
  }
  llvm_unreachable("no other role");
}

static void printTensor(const TensorGraph &graph, int index, raw_ostream &os) {
  const GraphTensor &tensor = graph.tensors[index];
  os << "t" << index << " = " << roleText(tensor.role) << " ";
  if (tensor.constant) {
    os << tensor.constant << "\n";
    return;
  }
  if (!tensor.shape.empty())
    os << shapeText(tensor.shape) << "x";
  os << tensor.element;
  if (tensor.elementBytes)
    os << ", " << graph.bytesOf(index) << " bytes";
  if (tensor.padding)
    os << ", padded with t" << tensor.padding->value;
  os << ", at " << labelOf(tensor.location) << "\n";
}

static void printAccess(const TensorAccess &access, raw_ostream &os) {
  if (access.tensor == none)
    os << "index";
  else
    os << "t" << access.tensor;
  os << "[";
  access.print(os);
  os << "]";
}

static void printAccesses(const GraphNode &node, raw_ostream &os) {
  llvm::interleaveComma(node.outputs, os, [&](const TensorAccess &output) {
    printAccess(output, os);
  });
  os << " <- ";
  llvm::interleaveComma(node.reads, os, [&](const TensorRead &read) {
    if (read.kind == TensorRead::Kind::Gather) {
      os << "gather t" << read.tensor;
      return;
    }
    if (read.kind == TensorRead::Kind::Init)
      os << "init ";
    printAccess(read, os);
  });
  os << "\n";
}

void schedule::printGraph(const TensorGraph &graph, raw_ostream &os,
                          unsigned indent) {
  BitVector isUsed(graph.tensors.size());
  for (const GraphNode &node : graph.nodes) {
    for (const TensorRead &read : node.reads)
      if (read.tensor != none)
        isUsed.set(read.tensor);
    for (const TensorAccess &output : node.outputs) {
      isUsed.set(output.tensor);
      if (const auto &padding = graph.tensors[output.tensor].padding)
        isUsed.set(padding->value);
    }
  }
  for (unsigned tensor : isUsed.set_bits())
    printTensor(graph, tensor, os.indent(indent));

  for (auto [position, node] : llvm::enumerate(graph.nodes)) {
    os.indent(indent) << "n" << position << " = "
                      << (node.isCopy() ? "copy for " : "")
                      << labelOf(node.sourceOp) << ", loops "
                      << shapeText(node.extents);
    if (node.payloads.size() > 1)
      os << ", " << node.payloads.size() << " fused payloads";
    printAccesses(node, (os << "\n").indent(indent + 2));
  }
}
