#include "CodeGen/Object/Object.h"

#include "CodeGen/Object/Builtins.h"
#include "CodeGen/Object/C23Math.h"
#include "CodeGen/Object/StackDepth.h"
#include "CodeGen/Object/TargetMachine.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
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

void berth::adaptToMachine(Translation &translation,
                           const TargetMachine &machine,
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
  // In a `bss-section`, an arena takes no room in the file.
  for (const auto &[symbol, section] : sections.arenas)
    if (GlobalVariable *global = module.getNamedGlobal(symbol))
      global->addAttribute("bss-section", section);
}

namespace {
/// Collects the first error, and the size of each frame, which the code
/// generator tells only as a warning.
struct BackEndListener : DiagnosticHandler {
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

  FrameSizes frames;
  std::string problem;
};
} // namespace

/// Installs a new listener, which `context` owns.
static const BackEndListener &listenTo(LLVMContext &context) {
  auto owned = std::make_unique<BackEndListener>();
  const BackEndListener &listener = *owned;
  context.setDiagnosticHandler(std::move(owned));
  return listener;
}

/// Reads the size of the code, and the undefined symbols, from the file's
/// bytes.
static Error inspectObject(Object &object) {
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
static Expected<Object> generateObject(Module &module, TargetMachine &machine,
                                       ArrayRef<std::string> builtins) {
  const BackEndListener &listener = listenTo(module.getContext());
  Object object;
  for (Function &function : module) {
    hoistFixedAllocas(function);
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
  object.stackBytes = maxStackDepth(module, listener.frames);
  // No builtin calls another. A builtin's arguments may take 16 bytes.
  int64_t forBuiltin = 0;
  for (const std::string &name : builtins)
    forBuiltin = std::max(
        forBuiltin, 16 + listener.frames.lookup(module.getFunction(name)));
  if (object.stackBytes)
    *object.stackBytes += forBuiltin;
  if (Error error = inspectObject(object))
    return std::move(error);
  return object;
}

Expected<Object> berth::compileObject(Translation &translation,
                                      TargetMachine &machine) {
  Module &module = *translation.module;
  const BackEndListener &listener = listenTo(module.getContext());
  optimize(module, machine);
  if (!listener.problem.empty())
    return createStringError(listener.problem);
  defineWeights(translation);
  if (!isBareMetal(machine.getTargetTriple()))
    return generateObject(module, machine, {});

  // Only the finished code shows which builtins it calls.
  Expected<Object> first = generateObject(*CloneModule(module), machine, {});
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
  return generateObject(module, machine, builtins);
}
