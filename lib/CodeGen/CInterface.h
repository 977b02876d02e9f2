// What a C program sees of the entry function: plain pointers and sizes, where
// MLIR has descriptors. The header and the functions behind it are both made
// from this one description.

#ifndef BERTH_CODEGEN_CINTERFACE_H
#define BERTH_CODEGEN_CINTERFACE_H

#include "Plan/Plan.h"
#include "Transforms/Boundary/Alignments.h"
#include "berth/Options.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace berth {

/// An input or a result.
struct CValue {
  /// `input0` or `result0`, counted as in the function's source.
  std::string name;
  /// The element, or the scalar itself.
  mlir::Type element;
  int64_t elementBytes = 0;
  Alignment alignment;
  /// None for a scalar.
  std::optional<llvm::SmallVector<int64_t>> shape;
  bool isResult = false, isConst = false;

  /// It has just one of these: its argument or its result in the planned
  /// function, or its offset in the arena.
  std::optional<unsigned> argument, result;
  std::optional<int64_t> offset;
};

struct CWorkspace {
  /// `workspace`, or `workspace_1` for memory space 1.
  std::string name;
  /// None if `sizeFunction` must be asked.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  /// None if the caller does not provide it.
  std::optional<unsigned> argument;
  std::string sizeFunction;
  /// The symbol of a static one that has inputs or results.
  std::string global;
};

struct CParameter {
  enum class Kind { Pointer, Size, Scalar };

  Kind kind;
  /// In C, up to the name.
  std::string type;
  std::string name;
  /// For a scalar.
  mlir::Type scalar = {};
  /// Whether the size of a workspace may depend on it.
  bool isMeasure = false;
};

struct CInterface {
  /// Those of the function `<prefix>_run`.
  std::vector<CParameter> parameters() const;

  std::string symbol;
  /// A C identifier.
  std::string prefix;
  /// The inputs, then the results.
  std::vector<CValue> values;
  std::vector<CWorkspace> workspaces;
};

/// The error says what C cannot take as a plain pointer.
llvm::Expected<CInterface> describeForC(mlir::func::FuncOp entry,
                                        const FunctionPlan &plan,
                                        const CompileOptions &options);

/// `void` where C has none.
llvm::StringRef typeInC(mlir::Type element);

/// Adds the functions that the header declares. Fails if a name is taken.
llvm::Error defineForC(const CInterface &interface, llvm::Module &module);

/// `stackBytes` is none if it is not known.
void printHeader(const CInterface &interface, std::optional<int64_t> stackBytes,
                 llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_CODEGEN_CINTERFACE_H
