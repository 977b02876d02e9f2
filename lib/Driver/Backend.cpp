#include "Driver/Backend.h"

#include "CodeGen/Object/TargetMachine.h"
#include "Dialect/Marks.h"
#include "Support/Printable.h"
#include "Support/Quantities.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

static void warnOfElidedWeights(const Translation &translation) {
  auto elided = llvm::make_filter_range(
      translation.weights, [](const Weight &weight) { return !weight.bytes; });
  if (!elided.empty())
    emitWarning(elided.begin()->location)
        << "the output needs " << countText(llvm::range_size(elided), "symbol")
        << " for weights that the input elides, such as '"
        << elided.begin()->name << "'";
}

/// The linker sections that the settings give to the weights and the arenas.
static Sections sectionsOf(CompilerInstance &instance) {
  const auto &named = instance.settings().sections;
  Sections sections;
  if (named.contains("weights"))
    sections.weights = named.at("weights");
  instance.module().walk([&](memref::GlobalOp global) {
    std::string space = Policy::nameOf(global.getType().getMemorySpace());
    if (marks::arena.isOn(global) && named.contains(space))
      sections.arenas[global.getSymName().str()] = named.at(space);
  });
  return sections;
}

/// Adds the functions of the header to `code`. If the entry function can have
/// none, that is an error only if the header was asked for.
static LogicalResult addCInterface(CompilerInstance &instance,
                                   const FunctionPlan &plan,
                                   GeneratedCode &code) {
  const DriverSettings &settings = instance.settings();
  FunctionOpInterface entry =
      *instance.findEntry(instance.module(), /*required=*/true);
  auto function = dyn_cast<func::FuncOp>(*entry);
  llvm::Expected<CInterface> interface =
      function ? describeForC(function, plan, settings.options)
               : llvm::createStringError("it is no 'func.func'");
  llvm::Error error =
      interface ? defineForC(*interface, *code.translation.module)
                : interface.takeError();
  if (!error) {
    code.interface = std::move(*interface);
    return success();
  }
  bool isRequired = settings.wants(CompilerOutput::Header);
  (isRequired ? emitError(entry.getLoc()) : emitRemark(entry.getLoc()))
      << "'" << printable(entry.getName())
      << "' has no entry point in plain C: "
      << llvm::toString(std::move(error));
  return failure(isRequired);
}

/// Renames the program's `main`, since the C program that calls it has its own.
/// One without arguments stays if there is no header: it may be all there is.
static void hideMain(const DriverSettings &settings, llvm::Module &module) {
  llvm::Function *main = module.getFunction("main");
  if (!main || main->isDeclaration() ||
      (main->arg_empty() && !settings.wants(CompilerOutput::Header)))
    return;
  main->setName("berth.main");
  main->setLinkage(llvm::GlobalValue::InternalLinkage);
}

static bool usesOtherSpaces(const FunctionPlan &function) {
  return llvm::any_of(function.arenas, [](const PlannedArena &arena) {
    return bool(arena.memorySpace);
  });
}

/// Warns of the symbols that a caller who provides all memory would not expect.
static void warnOfNeededSymbols(CompilerInstance &instance,
                                const Object &object) {
  const CompileOptions &options = instance.settings().options;
  bool expectsNoHeap = options.level != OptLevel::O0 &&
                       options.results == Results::Argument &&
                       options.policy.workspaceIn({}) != Workspace::Heap;
  if (expectsNoHeap && llvm::is_contained(object.needs, "malloc"))
    emitWarning(instance.module().getLoc())
        << "the object needs malloc, for the buffers that stay on the heap";
  if (llvm::is_contained(object.needs, "memrefCopy"))
    emitWarning(instance.module().getLoc())
        << "the object needs MLIR's memrefCopy, to copy an unranked memref";
}

FailureOr<GeneratedCode> berth::generateCode(CompilerInstance &instance,
                                             CompilerOutput output,
                                             const FunctionPlan *entry,
                                             llvm::TargetMachine *machine) {
  const DriverSettings &settings = instance.settings();
  OwningOpRef<ModuleOp> copy = instance.module().clone();
  FailureOr<Translation> translation = instance.lower(*copy);
  if (failed(translation))
    return failure();
  GeneratedCode code{std::move(*translation), std::nullopt, std::nullopt};
  warnOfElidedWeights(code.translation);
  orderWeightBytes(code.translation);
  if (settings.isForC()) {
    if (entry && failed(addCInterface(instance, *entry, code)))
      return failure();
    hideMain(settings, *code.translation.module);
  }
  if (machine) {
    adaptToMachine(code.translation, *machine, sectionsOf(instance));
    if (machine->getTargetTriple().isWasm() && entry && usesOtherSpaces(*entry))
      return instance.emitError() << "WebAssembly has only one memory space";
  }
  if (output != CompilerOutput::Object)
    return code;

  assert(machine && "an object is for one machine");
  TimingScope compiling = instance.time("LLVM's optimizer and code generator");
  if (llvm::Error error =
          compileObject(code.translation, *machine).moveInto(code.object))
    return instance.emitError()
           << "cannot make an object: " << llvm::toString(std::move(error));
  warnOfNeededSymbols(instance, *code.object);
  return code;
}
