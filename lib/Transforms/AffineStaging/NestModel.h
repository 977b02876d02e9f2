// The model of a normalized clone that staging analyses: its loops, its arrays,
// and each load and store with its subscripts as linear expressions.
//
// Ops are numbered in the order of the text, from 1; these are the *program
// points*. A value has the point of the op that defines it, or 0 if it comes
// from outside the clone. So the values that are known on entry to the op at
// point p are those with a point below p.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NESTMODEL_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NESTMODEL_H

#include "Target/Target.h"
#include "Transforms/AffineStaging/LinearRange.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/Sequence.h"

namespace berth::staging {

/// An induction variable or a symbol.
struct NestVariable {
  mlir::Value value;
  unsigned point = 0;
  /// The loop of an induction variable; null for a symbol.
  mlir::scf::ForOp loop;
  /// The number of loops around that loop.
  unsigned depth = 0;
  /// A range that holds all its values. The bounds use only lower variables.
  LinearRange range;
  /// Whether it is an induction variable that takes each value of its range.
  bool hasUnitStep = false;
  /// Estimates. They steer the search, and no result depends on them.
  std::optional<double> typicalValue;
  double typicalTrips = 1;
};

/// A memref that the clone loads from or stores to.
struct NestArray {
  mlir::Value memref;
  mlir::MemRefType type;
  /// An upper bound on each size, or `ShapedType::kDynamic` where none is
  /// known.
  llvm::SmallVector<int64_t> maxShape;
  unsigned point = 0;
  int64_t elementBytes = 1;
  bool isWritten = false;
  /// Whether it holds nothing before the clone runs, and is not read after.
  bool isPrivate = false;
  /// Why it cannot be staged; empty if it can.
  llvm::StringRef obstacle;
  /// For a written array, the arrays that may reach its elements under other
  /// subscripts. It is among them itself if its layout may repeat an element.
  llvm::SmallVector<unsigned, 0> mayAlias;
  llvm::SmallVector<unsigned> accesses;
};

/// A load or a store.
struct ArrayAccess {
  mlir::Operation *op = nullptr;
  unsigned point = 0;
  unsigned array = 0;
  bool isWrite = false;
  llvm::SmallVector<NestExpr, 4> subscripts;
  /// The loops around it, from the outermost.
  llvm::SmallVector<VariableId> loops;
  /// The point of the innermost `scf.if` around it, or 0.
  unsigned conditionPoint = 0;
};

/// An op with effects on memory: an access, a loop, an `scf.if` or a *barrier*.
/// A barrier is an op whose effects are not modelled.
struct NestNode {
  /// The numbers of the accesses in it.
  auto accesses() const { return llvm::seq(firstAccess, endAccess); }
  bool containsAccess(unsigned access) const {
    return firstAccess <= access && access < endAccess;
  }

  mlir::Operation *op = nullptr;
  unsigned point = 0;
  unsigned firstAccess = 0, endAccess = 0;
  /// The number of loops around it.
  unsigned depth = 0;
  /// The induction variable, if it is a loop.
  std::optional<VariableId> loop;
  /// Whether it is or contains a loop.
  bool hasLoop = false;
  /// The first barrier that it is or contains, if any.
  mlir::Operation *barrier = nullptr;
  /// The body of a loop, or the branches of an `scf.if`.
  std::vector<std::vector<NestNode>> blocks;
};

/// Arrays and accesses are known by their index in these lists.
struct NestModel {
  /// The variable for the first iteration of the current tile of `loop`.
  VariableId tileVariableOf(VariableId loop) const {
    return variables.size() + loop;
  }
  bool isTileVariable(VariableId variable) const {
    return variable >= variables.size();
  }
  /// The inverse of `tileVariableOf`.
  VariableId tiledLoopOf(VariableId tile) const {
    return tile - variables.size();
  }
  const NestArray &arrayOf(unsigned access) const {
    return arrays[accesses[access].array];
  }
  /// The program point of `value`.
  unsigned pointOf(mlir::Value value) const;

  /// Whether `expr` uses a symbol that is defined at or after `point`. Such an
  /// expression is not linear in what is known on entry there.
  bool usesSymbolFrom(const NestExpr &expr, unsigned point) const;
  /// Why no buffer can be staged around these siblings; empty if one can.
  std::string obstacleAround(llvm::ArrayRef<NestNode> siblings) const;

  /// The name of a variable in printed output: `i1` for a loop of depth 1, `t1`
  /// for the start of its tile, and `s0` for a symbol.
  std::string nameOf(VariableId variable) const;
  std::string textOf(const NestExpr &expr) const;
  /// Text such as `0..min(i0, 15)`.
  std::string textOf(const LinearRange &range) const;

  Target target;
  std::vector<NestVariable> variables;
  std::vector<NestArray> arrays;
  /// The accesses, in the order of the text.
  std::vector<ArrayAccess> accesses;
  /// The nodes of the clone's own block.
  std::vector<NestNode> nodes;
  llvm::DenseMap<mlir::Operation *, unsigned> points;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NESTMODEL_H
