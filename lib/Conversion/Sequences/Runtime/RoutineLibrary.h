// The run-time routines of sequences and tapes, which are written in .mlir
// files. Each is copied into the program when it is first called, so the output
// needs no library, and is marked `berth.counted`, so that placement and the
// verifier take its body on trust.
//
// A copy is specialized for the caller:
//
// - The type `i999` becomes the type of the scalars.
// - A call of a layout constant, such as `@kindWord()`, becomes its value. So
//   do `@stride()` and `@alignment()`, which are those of the scalars.
// - A `memref.alloc` with no alignment gets that of the scalars.
// - For a pool, `@NAME.pool` replaces `@NAME`. For the heap, an argument with
//   `routine.pool` is dropped.
// - Where threads share blocks, `@NAME.atomic` replaces `@NAME`.
//
// So `@box`, for `f32` in a pool, becomes `@berth.seq.box.f32.pool`. The name
// has the scalar type only if the routine itself depends on that.

#ifndef BERTH_CONVERSION_SEQUENCES_RUNTIME_ROUTINELIBRARY_H
#define BERTH_CONVERSION_SEQUENCES_RUNTIME_ROUTINELIBRARY_H

#include "Dialect/Marks.h"
#include "berth/Policy.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace berth::sequence {

struct LayoutConstant {
  llvm::StringLiteral name;
  int64_t value;
};

/// What a container adds to Blocks.mlir and BlockLayout.h.
struct RoutineSources {
  /// The start of each routine's name in the program.
  llvm::StringLiteral prefix;
  /// The text of each .mlir file.
  llvm::ArrayRef<std::string_view> files;
  llvm::ArrayRef<LayoutConstant> constants = {};
};

/// The sources for sequences: Sequences.mlir.
RoutineSources sequenceRoutineSources();

struct RoutineVariant {
  mlir::Type scalar;
  bool isPooled = false;
};

class RoutineLibrary {
public:
  RoutineLibrary(mlir::ModuleOp module, const Policy &policy,
                 RoutineSources sources, bool isAtomic = false)
      : module(module), symbols(module), allocationPolicy(policy),
        sources(sources), isAtomic(isAtomic) {}

  const Policy &policy() const { return allocationPolicy; }

  /// The program's copy of the routine `name`, which must exist.
  mlir::func::FuncOp instantiate(llvm::StringRef name, RoutineVariant variant);

  /// A routine that is in no file, because it depends on the rank of elements.
  /// `writeBody` fills it when its name and type are first asked for.
  mlir::func::FuncOp
  generate(llvm::StringRef name, mlir::FunctionType type, CountedRole role,
           llvm::function_ref<void(mlir::func::FuncOp)> writeBody);

  /// Writes a call. `pool` is left out if the routine takes none.
  mlir::func::CallOp call(mlir::ImplicitLocOpBuilder &builder,
                          mlir::func::FuncOp routine, mlir::Value pool,
                          mlir::ValueRange arguments);

  /// Puts a function in the module, under a name that no other has.
  void insert(mlir::func::FuncOp function) { symbols.insert(function); }

  /// Whether a call of a routine takes over a reference to this operand.
  bool consumes(mlir::OpOperand &use) const;
  void setConsumed(mlir::func::FuncOp routine, unsigned argument) {
    consumed.insert({routine.getSymNameAttr(), argument});
  }

private:
  void parseSources();
  mlir::func::FuncOp findTemplate(llvm::StringRef name, RoutineVariant variant);
  void specializeBody(mlir::func::FuncOp routine, RoutineVariant variant);
  void addToModule(mlir::func::FuncOp routine, const llvm::Twine &name,
                   CountedRole role);
  mlir::memref::GlobalOp nullBlock();

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  const Policy &allocationPolicy;
  RoutineSources sources;
  bool isAtomic;
  /// The parsed files, and the routines and constants that they may call.
  llvm::SmallVector<mlir::OwningOpRef<mlir::ModuleOp>> files;
  llvm::StringMap<mlir::func::FuncOp> templates;
  llvm::StringMap<int64_t> constants;
  llvm::StringMap<mlir::func::FuncOp> instances;
  llvm::DenseSet<std::pair<mlir::StringAttr, unsigned>> consumed;
  mlir::memref::GlobalOp nullGlobal;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_RUNTIME_ROUTINELIBRARY_H
