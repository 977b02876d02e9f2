// What a C program sees of the entry function: plain pointers and sizes, where
// MLIR has descriptors. The header and the functions behind it are both made
// from this one description.

#ifndef BERTH_CODEGEN_CINTERFACE_CINTERFACE_H
#define BERTH_CODEGEN_CINTERFACE_CINTERFACE_H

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
  /// The sizes of an array. None for a scalar.
  std::optional<llvm::SmallVector<int64_t>> shape;
  bool isResult = false, isConst = false;

  /// Where the value lies, as just one of: its argument or its result in the
  /// planned function, or its offset in the arena.
  std::optional<unsigned> argument, result;
  std::optional<int64_t> offset;
};

/// The entry function's arena in one memory space.
struct CWorkspace {
  /// `workspace`, or `workspace_1` for memory space 1.
  std::string name;
  /// The size. None if `sizeFunction` must be asked.
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  /// The planned function's argument for it, if the caller provides it.
  std::optional<unsigned> argument;
  std::string sizeFunction;
  /// The symbol of a static workspace that has inputs or results.
  std::string global;
};

/// A parameter of a function in the header.
struct CParameter {
  enum class Kind { Pointer, Size, Scalar };

  Kind kind;
  /// The declaration in C, up to the name.
  std::string type;
  std::string name;
  /// The type of a scalar. Null for the other kinds.
  mlir::Type scalar = {};
  /// Whether the size of a workspace may depend on this parameter.
  bool setsSizes = false;
};

/// All that the header declares.
struct CInterface {
  /// Returns the parameters of `<prefix>_run`.
  std::vector<CParameter> parameters() const;
  /// Returns the parameters of each `<prefix>_<workspace>_bytes`.
  std::vector<CParameter> sizeParameters() const;

  /// The name of the planned function.
  std::string symbol;
  /// The C identifier that each name in the header starts with.
  std::string prefix;
  /// The inputs, then the results.
  std::vector<CValue> values;
  std::vector<CWorkspace> workspaces;
};

/// Returns the interface of a planned function. The error says what C cannot
/// take as a plain pointer.
llvm::Expected<CInterface> describeForC(mlir::func::FuncOp entry,
                                        const FunctionPlan &plan,
                                        const CompileOptions &options);

/// Returns the C type of `element`, or `void` where C has none.
llvm::StringRef typeInC(mlir::Type element);

/// Adds the functions that the header declares. Fails if a name is taken.
llvm::Error defineForC(const CInterface &interface, llvm::Module &module);

/// Writes the header. `stackBytes` is none if it is not known.
void printHeader(const CInterface &interface, std::optional<int64_t> stackBytes,
                 llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_CODEGEN_CINTERFACE_CINTERFACE_H
