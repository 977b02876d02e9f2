// The model of a draft: its loops, its arrays, and each access with its
// subscripts as forms.
//
// Ops are numbered in the order of the text, from 1, and a value has the
// position of the op that defines it, or 0 outside the draft. So what starts at
// position p can use, on entry, just the values with a position below p.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NEST_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NEST_H

#include "Transforms/AffineStaging/Draft.h"
#include "Transforms/AffineStaging/Form.h"
#include "llvm/ADT/Sequence.h"

namespace berth::staging {

/// The most that some integers (dimension -1) and some dimensions of memrefs
/// from outside a draft can be.
using Ceilings = llvm::DenseMap<std::pair<mlir::Value, int64_t>, int64_t>;

struct VariableInfo {
  mlir::Value value;
  unsigned position = 0;
  /// Null unless it is a loop's.
  mlir::scf::ForOp loop;
  Bounds range;
  /// Whether it takes each value of its range.
  bool isDense = false;
  /// Guesses, which steer the choice and never bear on what is right.
  std::optional<double> typical;
  double trips = 1;
};

struct Array {
  mlir::Value memref;
  mlir::MemRefType type;
  unsigned position = 0;
  int64_t elementBytes = 1;
  bool isWritten = false;
  /// Whether it holds nothing before the draft runs, and is not read after.
  bool isPrivate = false;
  /// Why it cannot be staged, if it cannot.
  llvm::StringRef obstacle;
  /// The arrays that may share elements with it, under other subscripts. It may
  /// be one of them.
  llvm::SmallVector<unsigned, 0> tangled;
  llvm::SmallVector<unsigned> accesses;
};

struct Access {
  mlir::Operation *op = nullptr;
  unsigned position = 0;
  unsigned array = 0;
  bool isWrite = false;
  llvm::SmallVector<Form, 4> subscripts;
  /// From the outermost.
  llvm::SmallVector<Variable> loops;
  /// The position of the innermost `scf.if` around it, or 0.
  unsigned condition = 0;
};

/// An op with effects on memory.
struct Node {
  auto accesses() const { return llvm::seq(firstAccess, endAccess); }

  mlir::Operation *op = nullptr;
  unsigned position = 0;
  unsigned firstAccess = 0, endAccess = 0;
  /// The number of loops around it.
  unsigned depth = 0;
  std::optional<Variable> loop;
  bool hasLoop = false;
  /// An op in it whose effects are not modelled. Nothing is staged across one.
  mlir::Operation *barrier = nullptr;
  /// The body of a loop, or the branches of an `scf.if`.
  std::vector<std::vector<Node>> blocks;
};

struct Nest {
  Nest(Draft &draft, const Ceilings &ceilings,
       mlir::SymbolTableCollection &symbols);

  /// The variable for the first iteration of a tile of `loop`.
  Variable tileOf(Variable loop) const { return variables.size() + loop; }
  const Array &arrayOf(unsigned access) const {
    return arrays[accesses[access].array];
  }
  /// Why nothing can be staged around `nodes`, or empty.
  std::string obstacleAround(llvm::ArrayRef<Node> nodes) const;

  std::vector<VariableInfo> variables;
  std::vector<Array> arrays;
  /// In the order of the text.
  std::vector<Access> accesses;
  std::vector<Node> nodes;
  llvm::DenseMap<mlir::Operation *, unsigned> positions;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NEST_H
