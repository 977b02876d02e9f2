// What planning knows of the machine that will run the program.
//
// The numbers come from tables and never from the host, so the same input and
// flags give the same plan on any machine. They steer estimates only: a wrong
// one costs time or memory, and never changes a result.
//
// A target is kept on the module, as one device of its DLTI system spec:
//
//   module attributes {dlti.target_system_spec = #dlti.target_system_spec<
//     "berth" = #dlti.target_device_spec<"vector_bytes" = 16, ...>>}

#ifndef BERTH_TARGET_TARGET_H
#define BERTH_TARGET_TARGET_H

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace berth {

/// A processor and its memories. The default is a desktop core with vectors of
/// 256 bits.
struct Target {
  /// Returns how many elements of this type one vector holds; 1 if the vector
  /// unit has no arithmetic for it.
  int64_t lanesOf(mlir::Type element) const;

  void print(llvm::raw_ostream &os) const;
  bool operator==(const Target &) const = default;

  /// The width of a vector register; 0 without a vector unit.
  int64_t vectorBytes = 32;
  /// The widest float that a vector may hold; 0 for integers only.
  int64_t vectorFloatBytes = 8;
  int64_t vectorRegisters = 16;
  int64_t scalarRegisters = 16;
  /// The products of small integers that one instruction adds into one sum.
  int64_t dotProductTerms = 1;
  /// The scalar instructions that start in one cycle.
  int64_t issueWidth = 3;
  /// The cycles from the start of a float addition to its result.
  int64_t floatLatency = 4;

  /// The data caches; 0 for a level that is absent.
  int64_t l1Bytes = 32 << 10;
  int64_t l2Bytes = 512 << 10;
  /// The speed of DMA between main memory and a scratchpad.
  int64_t transferBytesPerCycle = 1;
  /// The cost of a load or store in main memory, where there is a scratchpad.
  int64_t mainMemoryCyclesPerByte = 8;
};

/// Returns the table's entry for a triple and the features of its CPU.
Target targetFor(const llvm::MCSubtargetInfo &cpu);

/// Records `target` on the module, in place of any that it has.
void attachTarget(mlir::ModuleOp module, const Target &target);

/// Returns the target of the nearest module at or around `op` that has one, or
/// else the default. A number that is absent keeps its default, and one that is
/// out of range is clamped.
Target targetOf(mlir::Operation *op);

} // namespace berth

#endif // BERTH_TARGET_TARGET_H
