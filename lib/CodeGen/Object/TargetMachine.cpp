#include "CodeGen/Object/TargetMachine.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

#include <mutex>

using namespace llvm;
using namespace berth;

bool berth::isBareMetal(const Triple &triple) {
  return triple.getOS() == Triple::UnknownOS;
}

static bool hasOwnObjectFormat(const Triple &triple) {
  if (triple.isWasm())
    return triple.isOSBinFormatWasm();
  return triple.isOSBinFormatELF() ||
         ((triple.isOSBinFormatCOFF() || triple.isOSBinFormatMachO()) &&
          (triple.isX86() || triple.isAArch64() || triple.isARM() ||
           triple.isThumb()));
}

static bool passesFloatsInRegisters(const Triple &triple) {
  return (triple.isARM() || triple.isThumb()) && triple.isHardFloatABI();
}

/// Returns the features that a C compiler takes for granted of `triple`, and
/// LLVM does not.
static StringRef impliedFeatures(const Triple &triple,
                                 const MCSubtargetInfo &least) {
  if (triple.isRISCV() && !isBareMetal(triple))
    return "+m,+a,+f,+d,+c";
  if (!passesFloatsInRegisters(triple))
    return "";
  if (!least.checkFeatures("+mclass"))
    return "+vfp2";
  return least.checkFeatures("+thumb2") ? "+vfp4d16sp" : "";
}

/// Returns the ABI that clang chooses for the same CPU.
static std::string abiOf(const Triple &triple, const MCSubtargetInfo &cpu) {
  if (!triple.isRISCV())
    return "";
  std::string abi = triple.isArch64Bit() ? "lp64" : "ilp32";
  for (StringRef extension : {"e", "d", "f"})
    if (cpu.checkFeatures(("+" + extension).str()))
      return abi + extension.str();
  return abi;
}

/// Registers all of LLVM's targets. LLVM's registry is not thread-safe, so this
/// is done only once.
static void registerLLVMTargets() {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
  });
}

/// Returns LLVM's back end for `triple`, which the user spelled as `name`, if
/// Berth can make objects with it.
static Expected<const llvm::Target *> lookUpBackEnd(const Triple &triple,
                                                    StringRef name) {
  registerLLVMTargets();
  std::string problem;
  const llvm::Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return createStringError("LLVM knows no target '" + name +
                             "'; give a triple such as thumbv7em-none-eabihf");
  bool isProcessor = !triple.isGPU() && !triple.isBPF() &&
                     !triple.isSPIROrSPIRV() && target->hasMCAsmBackend();
  // Weights are stored as this machine has them.
  if (!isProcessor || !triple.isLittleEndian() || triple.isArch16Bit())
    return createStringError("'" + name +
                             "' is not a little-endian CPU of 32 or 64 bits");
  if (!hasOwnObjectFormat(triple))
    return createStringError("LLVM writes no objects in the format of '" +
                             name + "'");
  return target;
}

/// Returns this machine's features, in an order that is always the same.
static SubtargetFeatures hostFeatures() {
  std::map<std::string, bool> sorted;
  for (const auto &feature : sys::getHostCPUFeatures())
    sorted[feature.first().str()] = feature.second;
  SubtargetFeatures features;
  for (const auto &[feature, isThere] : sorted)
    features.AddFeature(feature, isThere);
  return features;
}

Expected<std::unique_ptr<TargetMachine>>
berth::findTargetMachine(StringRef name, StringRef cpu) {
  Triple host(sys::getProcessTriple());
  Triple triple = name.empty() ? host : Triple(Triple::normalize(name));
  const llvm::Target *target = nullptr;
  if (Error error = lookUpBackEnd(triple, name).moveInto(target))
    return std::move(error);

  SubtargetFeatures features;
  if (cpu == "native" && triple.getArch() == host.getArch()) {
    cpu = sys::getHostCPUName();
    features = hostFeatures();
  }
  std::unique_ptr<MCSubtargetInfo> known(
      target->createMCSubtargetInfo(triple, "", ""));
  if (!known || (!cpu.empty() && !known->isCPUStringValid(cpu)))
    return createStringError(
        "'" + cpu + "' is no CPU of " + triple.str() +
        "; 'llc -mtriple=" + triple.str() + " -mcpu=help' lists them" +
        (name.empty() ? ", and --target names another machine" : ""));

  if (cpu.empty())
    features = SubtargetFeatures(impliedFeatures(triple, *known));
  known.reset(target->createMCSubtargetInfo(triple, cpu, features.getString()));
  if (!cpu.empty() && (triple.isRISCV() || triple.isX86_64()) &&
      known->checkFeatures("+64bit") != triple.isArch64Bit())
    return createStringError("'" + cpu + "' is not as wide as " + triple.str());
  if (passesFloatsInRegisters(triple) && !known->checkFeatures("+fpregs"))
    return createStringError(
        triple.str() + " passes floats in registers that this CPU lacks; give "
                       "another --cpu, or a triple without 'hf'");

  TargetOptions options;
  options.MCOptions.ABIName = abiOf(triple, *known);
  options.AllowFPOpFusion = FPOpFusion::Strict;
  options.FunctionSections = options.DataSections = true;
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      triple, cpu, features.getString(), options,
      isBareMetal(triple) ? Reloc::Static : Reloc::PIC_, std::nullopt,
      CodeGenOptLevel::Aggressive));
  if (!machine)
    return createStringError("LLVM makes no code for '" + name + "'");
  return machine;
}

Expected<std::unique_ptr<TargetMachine>>
berth::findMachineFor(mlir::ModuleOp module, StringRef triple, StringRef cpu) {
  auto own = module->getAttrOfType<mlir::StringAttr>(
      mlir::LLVM::LLVMDialect::getTargetTripleAttrName());
  return findTargetMachine(own && triple.empty() ? own.getValue() : triple,
                           cpu);
}

void berth::setTargetAttributes(mlir::ModuleOp module,
                                const TargetMachine &machine) {
  using namespace mlir;
  Builder builder(module);
  module.getContext()->loadDialect<DLTIDialect, LLVM::LLVMDialect>();
  llvm::DataLayout layout = machine.createDataLayout();
  module.walk([&](ModuleOp each) {
    each->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                  builder.getStringAttr(machine.getTargetTriple().str()));
    each->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                  builder.getStringAttr(layout.getStringRepresentation()));
    // Workaround nested-data-layout: upstream crashes if a module and one in it
    // both state the index.
    DataLayoutEntryInterface index = DataLayoutEntryAttr::get(
        builder.getIndexType(),
        builder.getI64IntegerAttr(layout.getPointerSizeInBits()));
    SmallVector<DataLayoutEntryInterface> entries;
    if (each == module)
      entries.push_back(index);
    if (auto old = each->getAttrOfType<DataLayoutSpecAttr>(
            DLTIDialect::kDataLayoutAttrName))
      for (DataLayoutEntryInterface entry : old.getEntries())
        if (entry.getKey() != index.getKey())
          entries.push_back(entry);
    each->setAttr(DLTIDialect::kDataLayoutAttrName,
                  DataLayoutSpecAttr::get(module.getContext(), entries));
  });
}

void berth::optimize(Module &module, TargetMachine &machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3)
      .run(module, modules);
}
