// A run of linalg ops as a plain value that can be rewritten, measured and
// thrown away without touching the program.
//
// Invariant: each element of a tensor is written once, before it is read. So no
// tensor says where it is stored, and any order that has writers before their
// readers is right.

#ifndef BERTH_SCHEDULE_GRAPH_GRAPH_H
#define BERTH_SCHEDULE_GRAPH_GRAPH_H

#include "Schedule/Graph/Linear.h"
#include "mlir/IR/Operation.h"

#include <vector>

namespace berth::schedule {

constexpr int none = -1;

struct Box {
  Shape begin, size;

  bool operator==(const Box &) const = default;
};

/// The elements of a padded tensor that no node writes.
struct Border {
  /// A tensor of the role `Scalar`.
  int value = none;
  /// None if the others are scattered, as in the input of a transposed
  /// convolution.
  std::optional<Box> inside;

  bool operator==(const Border &) const = default;
};

struct Tensor {
  enum class Role {
    Temporary,
    /// It is in `value` beforehand, and is only read.
    Input,
    /// It must be in `value` afterwards.
    Output,
    /// It is `value`, or else `constant`, and is not in memory.
    Scalar,
  };

  Tensor(Role role, mlir::Type element, mlir::Location location)
      : role(role), element(element), location(location) {}

  bool isTemporary() const { return role == Role::Temporary; }
  bool isGiven() const { return role == Role::Input || role == Role::Scalar; }
  int64_t size() const { return product(shape); }

  Role role;
  mlir::Type element;
  mlir::Location location;
  Shape shape;
  /// 0 if its memory is not the function's own, as an argument's is not.
  int64_t elementBytes = 0;
  mlir::Value value;
  mlir::TypedAttr constant;
  /// Whether it is needed after the graph.
  bool outlives = false;
  std::optional<Border> border;
};

struct Use : Linear {
  int tensor = none;

  bool operator==(const Use &) const = default;
};

struct Read : Use {
  enum class Kind {
    Operand,
    /// No tensor is read: the position itself is the value.
    Index,
    /// What `output` starts as, before a reduction.
    Start,
    /// The body loads from `view` at places of its own choice.
    Gather,
  };

  Kind kind = Kind::Operand;
  unsigned output = 0;
  mlir::Value view;

  bool operator==(const Read &) const = default;
};

/// Where a scalar comes from, within one iteration.
struct Source {
  enum class Kind { Unused, Read, Stage, Output };

  Kind kind = Kind::Unused;
  unsigned index = 0;
  /// Which of a stage's results.
  unsigned result = 0;

  bool operator==(const Source &) const = default;
};

/// The body of one op of the program.
struct Stage {
  mlir::Block *body = nullptr;
  llvm::SmallVector<Source, 4> arguments;
  /// What `linalg.index` gives, for each loop of that op.
  llvm::SmallVector<Source, 0> indices;
};

/// A nest of loops that computes its outputs through a chain of stages.
struct Node {
  /// It has been erased, and only keeps its position.
  bool isHole() const { return outputs.empty(); }
  bool reduces(unsigned loop) const {
    return extents[loop] > 1 && !outputs.front().strides[loop];
  }
  bool isElementwise() const;
  /// Whether it only moves elements, or repeats a scalar.
  bool isCopy() const;
  /// Its reads and its outputs.
  llvm::SmallVector<Linear *> walks();
  void forEachSource(llvm::function_ref<void(Source &)> visit);

  /// Makes `loop` two, of which the second has `inner` iterations.
  void splitLoop(unsigned loop, int64_t inner);
  /// Drops the reads that are unused or repeated.
  void dropIdleReads();

  Shape extents;
  llvm::SmallVector<Read, 3> reads;
  llvm::SmallVector<Use, 1> outputs;
  llvm::SmallVector<Stage, 1> stages;
  /// What each output is given.
  llvm::SmallVector<Source, 1> results;

  /// The op that it comes from, or that others were fused into.
  mlir::Operation *origin = nullptr;
  /// Whether it can still be written as the named op that `origin` is.
  bool named = false;
  /// Whether its body asserts, so that no iteration may be left out.
  bool asserts = false;
  /// Whether fast-math flags would let fusion change its results.
  bool fastMath = false;
  /// The arithmetic of one iteration, with an addition as 1.
  double cost = 0;
};

struct Graph {
  int add(Tensor tensor);
  /// What `elements` of the tensor's take, rounded up to the alignment.
  int64_t bytesOf(int tensor, int64_t elements) const;
  int64_t bytesOf(int tensor) const {
    return bytesOf(tensor, tensors[tensor].size());
  }

  /// Whether output `output` of `node` may be written over `tensor`: the node
  /// reads each element, if at all, just where it then writes.
  bool mayOverwrite(const Node &node, unsigned output, int tensor) const;

  std::vector<Tensor> tensors;
  /// In the order in which they run.
  std::vector<Node> nodes;
  int64_t alignment = 1;
};

/// A node that gives `to` the elements of `from`.
Node makeCopy(Shape extents, const Use &from, const Use &to,
              mlir::Operation *origin);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_GRAPH_GRAPH_H
