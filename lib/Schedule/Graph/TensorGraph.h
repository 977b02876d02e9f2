// A run of linalg ops as a plain value that can be rewritten, measured and
// thrown away without touching the program. A *node* is a loop nest, and its
// *position* is its index in the order of execution.
//
// Invariant: each element of a tensor is written once, before it is read. So no
// tensor says where it is stored, and any order that has writers before their
// readers is right.

#ifndef BERTH_SCHEDULE_GRAPH_TENSORGRAPH_H
#define BERTH_SCHEDULE_GRAPH_TENSORGRAPH_H

#include "Schedule/Graph/AccessMap.h"
#include "Target/CostModel.h"
#include "mlir/IR/Operation.h"

#include <vector>

namespace berth::schedule {

/// The absence of a tensor, a node, a loop or a dimension.
constexpr int none = -1;

/// Why a step was refused, as constant text. It is empty if the step succeeded.
using RefusalText = llvm::StringRef;

/// A rectangular part of a tensor.
struct TensorBox {
  Shape begin, size;

  bool operator==(const TensorBox &) const = default;
};

/// The elements of a padded tensor that no node writes.
struct Padding {
  /// The tensor, of the role `Scalar`, that has their value.
  int value = none;
  /// The box of the other elements. It is absent if they are scattered, as in
  /// the input of a transposed convolution.
  std::optional<TensorBox> inside;

  bool operator==(const Padding &) const = default;
};

struct GraphTensor {
  enum class Role {
    /// Made and used within the graph, and stored wherever lowering likes.
    Temporary,
    /// In the memref `value` beforehand, and only read.
    Input,
    /// Must be in the memref `value` afterwards.
    Output,
    /// Not in memory: the SSA value `value`, or else `constant`.
    Scalar,
  };

  GraphTensor(Role role, mlir::Type element, mlir::Location location)
      : role(role), element(element), location(location) {}

  bool isTemporary() const { return role == Role::Temporary; }
  /// Returns whether the tensor's value comes from outside the graph.
  bool isExternal() const {
    return role == Role::Input || role == Role::Scalar;
  }
  int64_t size() const { return product(shape); }

  Role role;
  mlir::Type element;
  mlir::Location location;
  Shape shape;
  /// What one element adds to the live bytes. That is 0 for memory that is not
  /// the function's own, such as an argument's.
  int64_t elementBytes = 0;
  mlir::Value value;
  mlir::TypedAttr constant;
  /// Whether the tensor is needed after the graph.
  bool outlives = false;
  std::optional<Padding> padding;
};

/// The element of a tensor that each iteration of a node reads or writes.
struct TensorAccess : AccessMap {
  int tensor = none;

  bool operator==(const TensorAccess &) const = default;
};

struct TensorRead : TensorAccess {
  enum class Kind {
    /// An ordinary input.
    Operand,
    /// A `linalg.index`: no tensor is read, and the map itself is the value.
    Index,
    /// The initial value of the reduction into the output numbered `output`.
    Init,
    /// The body loads from `view`, at subscripts that it computes.
    Gather,
  };

  Kind kind = Kind::Operand;
  unsigned output = 0;
  mlir::Value view;

  bool operator==(const TensorRead &) const = default;
};

/// Where a scalar comes from, within one iteration of a node.
struct ScalarSource {
  enum class Kind { Unused, Read, Payload, Output };

  Kind kind = Kind::Unused;
  /// The number of the read, the payload or the output.
  unsigned index = 0;
  /// For a payload, the number of its result.
  unsigned result = 0;

  bool operator==(const ScalarSource &) const = default;
};

/// The body of one linalg op of the program. A fused node has several.
struct Payload {
  mlir::Block *body = nullptr;
  llvm::SmallVector<ScalarSource, 4> arguments;
  /// What `linalg.index` gives, for each loop of that op.
  llvm::SmallVector<ScalarSource, 0> indices;
};

/// A nest of loops that computes its outputs through a chain of payloads.
struct GraphNode {
  /// Returns whether this is what a `GraphEditor` leaves of an erased node.
  bool isErased() const { return outputs.empty(); }
  bool reduces(unsigned loop) const {
    return extents[loop] > 1 && !outputs.front().strides[loop];
  }
  bool isElementwise() const;
  /// Returns whether the node only moves elements, or repeats a scalar.
  bool isCopy() const;
  bool gathers() const;
  /// Returns the maps of its reads and of its outputs.
  llvm::SmallVector<AccessMap *> accesses();
  void forEachSource(llvm::function_ref<void(ScalarSource &)> visit);

  /// Splits `loop` into two, of which the second has `inner` iterations.
  void splitLoop(unsigned loop, int64_t inner);
  /// Drops the reads that are unused or repeated.
  void dropUnusedReads();

  Shape extents;
  llvm::SmallVector<TensorRead, 3> reads;
  llvm::SmallVector<TensorAccess, 1> outputs;
  llvm::SmallVector<Payload, 1> payloads;
  /// The value that each output is given.
  llvm::SmallVector<ScalarSource, 1> results;

  /// The op that the node was raised from, and that others were fused into.
  mlir::Operation *sourceOp = nullptr;
  /// Whether the node can still be written as the named op that `sourceOp` is.
  bool isNamed = false;
  /// Whether a payload asserts, so that no iteration may be left out.
  bool hasAssert = false;
  /// Whether fast-math flags would let fusion change the node's results.
  bool hasFastMath = false;
  /// The cost of one iteration.
  ArithmeticCost arithmetic;
};

struct TensorGraph {
  /// Returns the index of the new tensor.
  int add(GraphTensor tensor);
  /// Returns the bytes of so many of a tensor's elements, after alignment.
  int64_t bytesOf(int tensor, int64_t elements) const;
  int64_t bytesOf(int tensor) const {
    return bytesOf(tensor, tensors[tensor].size());
  }

  /// Returns whether the first output of `node` may be written over `tensor`:
  /// the node reads each element, if at all, just where it then writes.
  bool mayWriteInPlace(const GraphNode &node, int tensor) const;

  /// Returns whether each read follows a write of its tensor, which is the part
  /// of the invariant that a rewrite could break.
  bool writesBeforeReading() const;

  std::vector<GraphTensor> tensors;
  /// The nodes, in the order in which they run.
  std::vector<GraphNode> nodes;
  int64_t alignment = 1;
  Target target;
};

/// Returns a node that gives `to` the elements of `from`.
GraphNode makeCopy(Shape extents, const TensorAccess &from,
                   const TensorAccess &to, mlir::Operation *sourceOp);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_TENSORGRAPH_H
