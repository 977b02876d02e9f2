// Calls a C function that takes plain pointers, from a program on memrefs.
//
// No upstream op turns a pointer into a memref, short of the LLVM dialect. So
// each such step goes in a small private function, an *adapter*. There is one
// for each C function and list of types, and the program itself stays free of
// LLVM ops.
//
//   llvm.func @my_free(!llvm.ptr) attributes {berth.allocator = "free"}
//   func.func private @my_free.1f3a(%m: memref<8xf32>) {
//     %pointer = ...
//     llvm.call @my_free(%pointer)
//   }

#ifndef BERTH_BUILDERS_CADAPTER_H
#define BERTH_BUILDERS_CADAPTER_H

#include "Dialect/Marks.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace berth {

/// Writes one call of an adapter. As a builder, it writes the adapter's body.
class CAdapter : public mlir::ImplicitLocOpBuilder {
public:
  /// The call goes where `site` is, and `name` is that of the C function.
  CAdapter(mlir::OpBuilder &site, mlir::Location location, llvm::StringRef name,
           AllocatorRole role);

  /// The symbol that the module has under the name of the C function, or null.
  mlir::Operation *findSymbol() { return module.lookupSymbol(name); }
  /// Declares the C function, unless it is there. Fails, with an error, if its
  /// name stands for something else. A null `result` is `void`.
  mlir::LogicalResult declare(mlir::Type result,
                              llvm::ArrayRef<mlir::Type> parameters);
  /// Writes the call of the adapter, and the adapter unless it is there.
  /// `writeBody` takes its arguments and returns its result, or null if
  /// `result` is null. Adapters of one type differ by `variant`.
  mlir::func::CallOp
  writeCall(mlir::ValueRange operands, mlir::Type result, uint64_t variant,
            llvm::function_ref<mlir::Value(mlir::ValueRange)> writeBody);
  /// The same, for an adapter that has no result and no variants.
  void writeCall(mlir::ValueRange operands,
                 llvm::function_ref<void(mlir::ValueRange)> writeBody);

  /// The LLVM type for `type`, or null if it has none.
  mlir::Type lowerType(mlir::Type type) { return converter.convertType(type); }
  /// C's `size_t` and `void *`.
  mlir::Type sizeType() { return converter.getIndexType(); }
  mlir::Type pointerType() {
    return mlir::LLVM::LLVMPointerType::get(getContext());
  }

  // The rest is for the body of an adapter. Numbers have `sizeType()`.

  /// Calls the C function, and returns its result or null.
  mlir::Value callC(mlir::ValueRange operands);
  mlir::Value constant(int64_t number);
  mlir::Value fromIndex(mlir::Value index);
  mlir::Value multiply(mlir::Value a, mlir::Value b);
  mlir::MemRefDescriptor descriptorOf(mlir::Value memref);
  mlir::Value toMemRef(mlir::MemRefDescriptor descriptor,
                       mlir::MemRefType type);
  /// Casts `pointer` to the address space of `type`, if it is in another.
  mlir::Value castPointer(mlir::Value pointer, mlir::Type type);
  /// The address `elements` elements of `type` after `pointer`.
  mlir::Value advance(mlir::Value pointer, mlir::MemRefType type,
                      mlir::Value elements);
  /// The bytes of so many elements of `type`.
  mlir::Value bytesOf(mlir::MemRefType type, mlir::Value elements);

private:
  mlir::OpBuilder &site;
  llvm::StringRef name;
  AllocatorRole role;
  mlir::ModuleOp module;
  mlir::LLVMTypeConverter converter;
  mlir::LLVM::LLVMFuncOp function;
};

} // namespace berth

#endif // BERTH_BUILDERS_CADAPTER_H
