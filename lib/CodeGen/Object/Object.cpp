#include "CodeGen/Object/Object.h"

#include "CodeGen/Object/Builtins.h"
#include "CodeGen/Object/C23Math.h"
#include "CodeGen/Object/TargetMachine.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSectionMachO.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace berth;

bool berth::isSectionName(StringRef name, const Triple &triple) {
  StringRef segment, section;
  unsigned attributes = 0, stubSize = 0;
  bool hasAttributes = false;
  return !triple.isOSBinFormatMachO() ||
         !errorToBool(MCSectionMachO::ParseSectionSpecifier(
             name, segment, section, attributes, hasAttributes, stubSize));
}

static void nameCpu(Function &function, const TargetMachine &machine) {
  if (!machine.getTargetCPU().empty())
    function.addFnAttr("target-cpu", machine.getTargetCPU());
  if (!machine.getTargetFeatureString().empty())
    function.addFnAttr("target-features", machine.getTargetFeatureString());
}

void berth::fitToMachine(Translation &translation, const TargetMachine &machine,
                         const Sections &sections) {
  Module &module = *translation.module;
  bool isBare = isBareMetal(machine.getTargetTriple());
  if (!isBare)
    module.setPICLevel(PICLevel::BigPIC);
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    if (isBare)
      function.setDoesNotThrow();
    if (!function.isDeclaration())
      nameCpu(function, machine);
  }
  avoidC23Math(module, machine);
  for (GlobalVariable &global : module.globals())
    if (global.isConstant() && !sections.weights.empty())
      global.setSection(sections.weights);
  // As `bss-section`, it takes no room in the file.
  for (const auto &[symbol, section] : sections.arenas)
    if (GlobalVariable *global = module.getNamedGlobal(symbol))
      global->addAttribute("bss-section", section);
}

namespace {
/// The code generator tells the size of a frame only as a warning.
struct Listener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (const auto *frame = dyn_cast<DiagnosticInfoStackSize>(&info)) {
      frames[&frame->getFunction()] = frame->getStackSize();
    } else if (info.getSeverity() == DS_Error && problem.empty()) {
      raw_string_ostream text(problem);
      DiagnosticPrinterRawOStream printer(text);
      info.print(printer);
    }
    return true;
  }

  DenseMap<const Function *, int64_t> frames;
  std::string problem;
};
} // namespace

/// A slot of fixed size that is made at most once joins the frame.
static void fixSlots(Function &function) {
  if (function.isDeclaration())
    return;
  SmallVector<AllocaInst *> slots;
  for (auto cycle = scc_begin(&function); !cycle.isAtEnd(); ++cycle)
    for (Instruction &instruction : *cycle->front())
      if (auto *slot = dyn_cast<AllocaInst>(&instruction);
          slot && !slot->isStaticAlloca() && !cycle.hasCycle() &&
          isa<ConstantInt>(slot->getArraySize()))
        slots.push_back(slot);
  for (AllocaInst *slot : slots)
    slot->moveBefore(function.getEntryBlock().begin());
}

/// Some targets push arguments below the frame, with padding.
static int64_t pushedBy(const CallBase &call) {
  const DataLayout &layout = call.getDataLayout();
  int64_t bytes = layout.getStackAlignment().valueOrOne().value();
  for (Value *argument : call.args())
    if (!isa<IntrinsicInst>(call))
      bytes =
          alignTo(alignTo(bytes, layout.getABITypeAlign(argument->getType())) +
                      layout.getTypeAllocSize(argument->getType()),
                  layout.getPointerSize());
  return bytes;
}

static std::optional<int64_t> deepestStack(Module &module,
                                           const Listener &listener) {
  // A call pushes its return address there, and a frame may be aligned for
  // spills of the widest vectors.
  int64_t beyondFrame = module.getTargetTriple().isX86() ? 8 + 64 : 0;
  CallGraph calls(module);
  DenseMap<const Function *, int64_t> depths;
  int64_t deepest = 0;
  for (auto cycle = scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
    if (cycle.hasCycle())
      return std::nullopt;
    Function *function = cycle->front()->getFunction();
    if (!function || function->isDeclaration())
      continue;
    int64_t padding = 0, callees = 0;
    for (Instruction &instruction : instructions(function)) {
      auto *slot = dyn_cast<AllocaInst>(&instruction);
      auto *call = dyn_cast<CallBase>(&instruction);
      if ((slot && !slot->isStaticAlloca()) || (call && call->isIndirectCall()))
        return std::nullopt;
      if (slot && slot->getAlign() >
                      module.getDataLayout().getStackAlignment().valueOrOne())
        padding = std::max<int64_t>(padding, slot->getAlign().value());
      if (call)
        callees =
            std::max(callees, pushedBy(*call) +
                                  depths.lookup(call->getCalledFunction()));
    }
    depths[function] =
        listener.frames.lookup(function) + beyondFrame + padding + callees;
    deepest = std::max(deepest, depths[function]);
  }
  return deepest;
}

static Error measure(Object &object) {
  auto file = object::ObjectFile::createObjectFile(
      MemoryBufferRef(object.bytes, "the object"));
  if (!file)
    return file.takeError();
  for (const object::SectionRef &section : (*file)->sections())
    if (section.isText())
      object.codeBytes += section.getSize();
  for (const object::SymbolRef &symbol : (*file)->symbols()) {
    uint32_t flags = expectedToOptional(symbol.getFlags()).value_or(0);
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    if ((*file)->isMachO())
      name.consume_front("_");
    if (flags & object::SymbolRef::SF_Undefined && !name.empty() &&
        name != "_GLOBAL_OFFSET_TABLE_")
      object.needs.push_back(name.str());
  }
  sort(object.needs);
  return Error::success();
}

/// Generates code, which uses `module` up. The code generator calls `builtins`
/// where the IR shows no call.
static Expected<Object> generate(Module &module, TargetMachine &machine,
                                 ArrayRef<std::string> builtins) {
  auto owned = std::make_unique<Listener>();
  const Listener &listener = *owned;
  module.getContext().setDiagnosticHandler(std::move(owned));
  Object object;
  for (Function &function : module) {
    fixSlots(function);
    function.addFnAttr("warn-stack-size", "0");
    // What lies below the stack pointer would not be counted.
    function.addFnAttr(Attribute::NoRedZone);
  }
  for (const GlobalVariable &global : module.globals())
    if (!global.isDeclaration())
      (global.isConstant() ? object.constantBytes : object.variableBytes) +=
          module.getDataLayout().getTypeAllocSize(global.getValueType());
  {
    raw_svector_ostream out(object.bytes);
    legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, out, nullptr,
                                    CodeGenFileType::ObjectFile))
      return createStringError("LLVM writes no objects for this target");
    passes.run(module);
  }
  if (!listener.problem.empty())
    return createStringError(listener.problem);
  object.stackBytes = deepestStack(module, listener);
  // None of them calls another. Its arguments may take 16 bytes.
  int64_t forBuiltin = 0;
  for (const std::string &name : builtins)
    forBuiltin = std::max(
        forBuiltin, 16 + listener.frames.lookup(module.getFunction(name)));
  if (object.stackBytes)
    *object.stackBytes += forBuiltin;
  if (Error error = measure(object))
    return std::move(error);
  return object;
}

Expected<Object> berth::compileObject(Translation &translation,
                                      TargetMachine &machine) {
  Module &module = *translation.module;
  auto owned = std::make_unique<Listener>();
  const Listener &listener = *owned;
  module.getContext().setDiagnosticHandler(std::move(owned));
  optimize(module, machine);
  if (!listener.problem.empty())
    return createStringError(listener.problem);
  defineWeights(translation);
  if (!isBareMetal(machine.getTargetTriple()))
    return generate(module, machine, {});

  // Only the finished code shows which builtins it calls.
  Expected<Object> first = generate(*CloneModule(module), machine, {});
  if (!first)
    return first;
  std::vector<std::string> builtins;
  for (const std::string &name : first->needs)
    if (Function *builtin = defineBuiltin(name, module, machine)) {
      builtin->setDoesNotThrow();
      nameCpu(*builtin, machine);
      builtins.push_back(builtin->getName().str());
    }
  if (builtins.empty())
    return first;
  return generate(module, machine, builtins);
}
