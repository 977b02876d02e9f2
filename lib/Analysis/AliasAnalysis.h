// Whether two memrefs may overlap, and whether an op may read or write one: the
// two queries of `mlir::AliasAnalysis`, answered from the points-to sets.
//
// As for LLVM's `noalias`, *no alias* means that no byte which is written
// through one of two memrefs is accessed through the other. So a constant
// aliases nothing. Two different origins are apart, except that:
//
// - an unknown buffer may be any that is not private to the function;
// - an argument may be a mutable global, or another argument.
//
// Arguments are told apart by `llvm.noalias`; by the marks `berth.result`,
// `berth.donated` and `berth.tensor`, whose terms a public function checks on
// entry; and by what the callers pass, if all of those are known.

#ifndef BERTH_ANALYSIS_ALIASANALYSIS_H
#define BERTH_ANALYSIS_ALIASANALYSIS_H

#include "Analysis/Program.h"
#include "mlir/Analysis/AliasAnalysis.h"

namespace berth {

/// A snapshot, like its `Program`. The constructor looks at the callers, so the
/// answers for one function stay true while others are rewritten.
class BufferAliasAnalysis {
public:
  /// `llvm.noalias` lets two arguments share bytes if each element that is
  /// written is accessed through only one, as with the two triangles of a
  /// matrix. A client that adds accesses of its own must not trust it.
  explicit BufferAliasAnalysis(const Program &program,
                               bool trustsNoAliasAttr = true);

  /// For two memrefs of one function. A value that the program has not seen may
  /// alias anything.
  mlir::AliasResult alias(mlir::Value a, mlir::Value b) const;

  /// The same, for two unions of points-to sets of `model`. It costs about the
  /// smaller set.
  mlir::AliasResult alias(const FunctionModel &model, const OriginSet &a,
                          const OriginSet &b) const;

  /// Returns whether `op`, with its regions and callees, may read or write the
  /// bytes of `memref`. A free counts as a write.
  mlir::ModRefResult getModRef(mlir::Operation *op, mlir::Value memref) const;

  /// Whether `memref` may be a constant global, here or in a known caller.
  bool mayBeConstant(mlir::Value memref) const;

  /// Whether `value` is a function's argument that is the only way to its bytes
  /// during a call, unless the function itself exposes it. This answer alone
  /// stays true after `Program::refresh` of that function.
  bool isNoAliasArgument(mlir::Value value) const;

  /// Prints what each memref argument of `model` may alias.
  void print(const FunctionModel &model, llvm::raw_ostream &os) const;

private:
  /// The origins of one function, by what they may overlap.
  struct OriginClasses {
    OriginSet constants;
    /// Those, and the arguments that a caller may bind to one.
    OriginSet maybeConstant;
    OriginSet mutableGlobals;
    OriginSet unknown;
    /// The origins that an unknown buffer, or an op of unknown effects, may
    /// reach.
    OriginSet reachable;
    /// The arguments that may overlap globals and each other.
    OriginSet sharedArguments;
    /// The shared arguments that no caller from outside lets overlap another.
    OriginSet checkedArguments;
    /// Whether `overlappingInCalls` has every pair that calls in the module
    /// bind to overlapping memory.
    bool areCallsKnown = false;
    /// Pairs of shared arguments, the lower first.
    llvm::DenseSet<std::pair<unsigned, unsigned>> overlappingInCalls;
  };

  void classifyOrigins(const FunctionModel &model, bool trustsNoAliasAttr);
  void refineByCallers(const FunctionModel &model);
  bool findConstantArguments(const FunctionModel &model);
  bool isPrivateTo(mlir::OpOperand &operand) const;
  bool mayArgumentsOverlap(const FunctionModel &model, const OriginSet &a,
                           const OriginSet &b) const;
  mlir::ModRefResult getOwnModRef(mlir::Operation *op, mlir::Value memref,
                                  const FunctionModel &model) const;

  const Program &program;
  llvm::DenseMap<const FunctionModel *, OriginClasses> classes;
  llvm::DenseSet<mlir::Value> noAliasArguments;
};

/// Whether `value` starts a buffer that placement has put into an arena or into
/// a result argument.
bool isPlacedBuffer(mlir::Value value);

/// Returns whether two memrefs that *one op* uses may overlap. This is the
/// query for planned programs, in which the buffers of an arena all have one
/// origin, and are apart only because they are live at the same time. It looks
/// through views alone, and needs no `Program`.
mlir::AliasResult aliasWithinOp(mlir::Value a, mlir::Value b);

} // namespace berth

#endif // BERTH_ANALYSIS_ALIASANALYSIS_H
