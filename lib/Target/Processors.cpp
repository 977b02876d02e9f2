// The table of processors. An entry stands for a class of them, and is chosen
// by the features that LLVM reports. Cache sizes are typical of the class.

#include "Target/Target.h"

#include "llvm/MC/MCSubtargetInfo.h"

using namespace berth;

static Target x86Target(const llvm::MCSubtargetInfo &cpu) {
  Target target;
  if (cpu.checkFeatures("+avx512f")) {
    target.vectorBytes = 64;
    target.vectorRegisters = 32;
    target.l2Bytes = 1 << 20;
  } else if (!cpu.checkFeatures("+avx2")) {
    target.vectorBytes = 16;
  }
  if (!cpu.getTargetTriple().isArch64Bit())
    target.vectorRegisters = target.scalarRegisters = 8;
  // VPDPBUSD adds four products, and PMADDWD two.
  bool hasVnni =
      cpu.checkFeatures("+avx512vnni") || cpu.checkFeatures("+avxvnni");
  target.dotProductTerms = hasVnni ? 4 : 2;
  return target;
}

static Target aarch64Target(const llvm::MCSubtargetInfo &cpu) {
  return {.vectorBytes = 16,
          .vectorRegisters = 32,
          .scalarRegisters = 31,
          .dotProductTerms = cpu.checkFeatures("+dotprod") ? 4 : 1,
          .floatLatency = 3};
}

/// Returns a single-issue core with no vectors and no caches.
static Target microcontroller(int64_t scalarRegisters) {
  return {.vectorBytes = 0,
          .vectorFloatBytes = 0,
          .vectorRegisters = 0,
          .scalarRegisters = scalarRegisters,
          .issueWidth = 1,
          .floatLatency = 1,
          .l1Bytes = 0,
          .l2Bytes = 0};
}

static Target cortexMTarget(const llvm::MCSubtargetInfo &cpu) {
  // Most instructions of the M0 reach only the low registers.
  Target target = microcontroller(cpu.checkFeatures("+thumb2") ? 14 : 8);
  // SMLAD adds two products, and VMLADAVA sixteen.
  if (cpu.checkFeatures("+dsp"))
    target.dotProductTerms = 2;
  if (cpu.checkFeatures("+mve")) {
    target.vectorBytes = 16;
    target.vectorFloatBytes = cpu.checkFeatures("+mve.fp") ? 4 : 0;
    target.vectorRegisters = 8;
    target.dotProductTerms = 16;
    target.floatLatency = 2;
    target.l1Bytes = 16 << 10;
  }
  if (cpu.getCPU() == "cortex-m7" || cpu.getCPU() == "cortex-m85") {
    target.issueWidth = 2;
    target.floatLatency = 3;
    target.l1Bytes = 16 << 10;
  }
  return target;
}

static Target armTarget(const llvm::MCSubtargetInfo &cpu) {
  if (cpu.checkFeatures("+mclass"))
    return cortexMTarget(cpu);
  // 32-bit NEON flushes denormals, so LLVM does not use it for exact floats.
  bool hasNeon = cpu.checkFeatures("+neon");
  return {.vectorBytes = hasNeon ? 16 : 0,
          .vectorFloatBytes = 0,
          .vectorRegisters = hasNeon ? 16 : 0,
          .scalarRegisters = 14,
          .issueWidth = 2};
}

static Target riscvTarget(const llvm::MCSubtargetInfo &cpu) {
  Target target = microcontroller(cpu.checkFeatures("+e") ? 15 : 31);
  if (cpu.getTargetTriple().isArch64Bit()) {
    target.issueWidth = 2;
    target.floatLatency = Target().floatLatency;
    target.l1Bytes = Target().l1Bytes;
    target.l2Bytes = Target().l2Bytes;
  }
  if (cpu.checkFeatures("+v")) {
    target.vectorBytes = cpu.checkFeatures("+zvl256b") ? 32 : 16;
    target.vectorFloatBytes = 8;
    target.vectorRegisters = 32;
  }
  return target;
}

Target berth::targetFor(const llvm::MCSubtargetInfo &cpu) {
  const llvm::Triple &triple = cpu.getTargetTriple();
  if (triple.isX86())
    return x86Target(cpu);
  if (triple.isAArch64())
    return aarch64Target(cpu);
  if (triple.isARM() || triple.isThumb())
    return armTarget(cpu);
  if (triple.isRISCV())
    return riscvTarget(cpu);
  return {};
}
