#include "Driver/Output.h"

#include "CodeGen/CInterface.h"
#include "CodeGen/Narrow.h"
#include "CodeGen/Object/Object.h"
#include "Dialect/Marks.h"
#include "Report/Text.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

constexpr size_t maxNeedsListed = 12;

bool berth::isForC(const Request &request) {
  return request.emit == EmitKind::Object || !request.header.empty();
}

static bool isForMachine(const Request &request) {
  return isForC(request) || !request.target.empty() || !request.cpu.empty() ||
         !request.sections.empty();
}

std::string berth::settleOutput(Request &request) {
  CompileOptions &options = request.compile;
  if (options.io == Io::Arena && options.level == OptLevel::O0)
    return "'--io arena' needs an arena, and -O0 has none";
  if (options.io == Io::Arena && (options.policy.spaces.contains("0") &&
                                          options.policy.spaces["0"].workspace
                                      ? options.policy.spaces["0"]
                                      : options.policy.everywhere)
                                         .workspace == Workspace::Heap)
    return "'--io arena' needs '--workspace arg' or '--workspace static'";
  if (!isForMachine(request))
    return "";
  if (request.emit == EmitKind::MLIR &&
      (!request.header.empty() || !request.cpu.empty() ||
       !request.sections.empty()))
    return "'--header', '--cpu' and '--section' need '--emit obj' or '--emit "
           "llvm'";
  if (request.emit == EmitKind::Object && request.output == "-" &&
      llvm::outs().is_displayed())
    return "an object is not for a terminal: give '-o'";
  auto machine = findTarget(request.target, request.cpu);
  if (!machine)
    return llvm::toString(machine.takeError());

  for (const auto &[what, name] : request.sections) {
    if (!isSectionName(name, (*machine)->getTargetTriple()))
      return "this target names a section 'SEGMENT,SECTION', not '" + name +
             "'";
    if (what == "weights")
      continue;
    std::optional<Workspace> &workspace = options.policy.spaces[what].workspace;
    if (workspace.value_or(Workspace::Static) != Workspace::Static)
      return "only a static arena has a section, and that of space " + what +
             " is not";
    workspace = Workspace::Static;
  }
  if (isForC(request) && !options.policy.everywhere.workspace)
    options.policy.everywhere.workspace = Workspace::Argument;
  if (isForC(request) && !request.choseResults)
    options.results = Results::Argument;
  return "";
}

/// Whether the module is to be lowered, and states an index width that the
/// lowering would not follow: that goes by the target.
static bool statesOtherIndex(Workbench &workbench) {
  const Request &request = workbench.request;
  ModuleOp module = workbench.module();
  return (request.command == Command::Run || request.emit != EmitKind::MLIR) &&
         !isNarrow(module) &&
         DataLayout(module).getTypeSizeInBits(
             IndexType::get(module.getContext())) != 64;
}

FailureOr<std::unique_ptr<llvm::TargetMachine>>
berth::aimAtTarget(Workbench &workbench) {
  if (!isForMachine(workbench.request) && !statesOtherIndex(workbench))
    return std::unique_ptr<llvm::TargetMachine>();
  // Without `--target`, a program that was planned for one keeps it.
  StringRef triple = workbench.request.target;
  if (auto own = workbench.module()->getAttrOfType<StringAttr>(
          LLVM::LLVMDialect::getTargetTripleAttrName());
      own && triple.empty())
    triple = own;
  auto machine = findTarget(triple, workbench.request.cpu);
  if (!machine)
    return workbench.error() << llvm::toString(machine.takeError());
  describeTarget(workbench.module(), **machine);
  return std::move(*machine);
}

static LogicalResult writeMLIR(Workbench &workbench) {
  StringRef path = workbench.request.output;
  if (isNarrow(workbench.module()) && failed(checkNarrow(workbench.module())))
    return failure();
  LogicalResult encoded = success();
  LogicalResult written = workbench.files.write(path, [&](raw_ostream &out) {
    if (path.ends_with(".mlirbc")) {
      encoded = writeBytecodeToFile(workbench.module(), out);
      return;
    }
    workbench.module()->print(out, OpPrintingFlags().assumeVerified());
    out << "\n";
  });
  return success(succeeded(encoded) && succeeded(written));
}

static void warnOfElidedWeights(const Translation &translation) {
  auto elided = llvm::make_filter_range(
      translation.weights, [](const Weight &weight) { return !weight.bytes; });
  if (!elided.empty())
    emitWarning(elided.begin()->location)
        << "the output needs " << countText(llvm::range_size(elided), "symbol")
        << " for weights that the input elides, such as '"
        << elided.begin()->name << "'";
}

static Sections sectionsOf(Workbench &workbench) {
  const auto &named = workbench.request.sections;
  Sections sections;
  if (named.contains("weights"))
    sections.weights = named.at("weights");
  workbench.module().walk([&](memref::GlobalOp global) {
    std::string space = Policy::nameOf(global.getType().getMemorySpace());
    if (marks::arena.isOn(global) && named.contains(space))
      sections.arenas[global.getSymName().str()] = named.at(space);
  });
  return sections;
}

/// Adds the functions of the header. An object whose header was not asked for
/// does without them where it must.
static FailureOr<std::optional<CInterface>>
addCInterface(Workbench &workbench, const FunctionPlan *plan,
              llvm::Module &module) {
  const Request &request = workbench.request;
  if (!isForC(request) || !plan)
    return std::optional<CInterface>();
  FunctionOpInterface entry = *workbench.findEntry(/*required=*/true);
  auto function = dyn_cast<func::FuncOp>(*entry);
  llvm::Expected<CInterface> interface =
      function ? describeForC(function, *plan, request.compile)
               : llvm::createStringError("it is no 'func.func'");
  llvm::Error error =
      interface ? defineForC(*interface, module) : interface.takeError();
  if (!error)
    return std::optional(std::move(*interface));
  (request.header.empty() ? emitRemark(entry.getLoc())
                          : emitError(entry.getLoc()))
      << "'" << printable(entry.getName())
      << "' has no entry point in plain C: "
      << llvm::toString(std::move(error));
  if (request.header.empty())
    return std::optional<CInterface>();
  return failure();
}

/// The C program has a `main` of its own.
static void hideMain(const Request &request, llvm::Module &module) {
  llvm::Function *main = module.getFunction("main");
  if (main && !main->isDeclaration() && isForC(request) &&
      (!request.header.empty() || main->arg_size())) {
    main->setName("berth.main");
    main->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

static std::string figuresOf(const Object &object) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto line = [&](StringRef what, const std::string &size, const Twine &rest) {
    out << llvm::formatv("  {0,-9}{1,11}  {2}\n", what, size, rest.str());
  };
  out << "the object\n";
  line("code", sizeText(object.codeBytes), "read-only");
  line("weights", sizeText(object.constantBytes), "read-only");
  if (object.variableBytes)
    line("globals", sizeText(object.variableBytes), "static arenas among them");
  if (object.stackBytes)
    line("stack", sizeText(*object.stackBytes),
         "at most, and what the functions that it needs take");
  else
    line("stack", "unbounded",
         "it recurses, calls through a pointer, or has a dynamic alloca");
  ArrayRef<std::string> needs = object.needs;
  out << "  needs "
      << (needs.empty()
              ? "no other symbol"
              : printable(llvm::join(needs.take_front(maxNeedsListed), ", ")));
  if (needs.size() > maxNeedsListed)
    out << " and " << needs.size() - maxNeedsListed << " more";
  return text + "\n";
}

static FailureOr<std::string> writeCode(Workbench &workbench,
                                        const FunctionPlan *entry,
                                        llvm::TargetMachine *machine) {
  const Request &request = workbench.request;
  OwningOpRef<ModuleOp> copy = workbench.module().clone();
  FailureOr<Translation> translation = workbench.lower(*copy);
  if (failed(translation))
    return failure();
  warnOfElidedWeights(*translation);
  orderWeightBytes(*translation);
  FailureOr<std::optional<CInterface>> interface =
      addCInterface(workbench, entry, *translation->module);
  if (failed(interface))
    return failure();
  hideMain(request, *translation->module);
  if (machine)
    fitToMachine(*translation, *machine, sectionsOf(workbench));
  if (machine && machine->getTargetTriple().isWasm() && entry &&
      llvm::any_of(entry->arenas, [](const PlannedArena &arena) {
        return bool(arena.memorySpace);
      }))
    return workbench.error() << "WebAssembly has only one memory space";

  Object object;
  bool isObject = request.emit == EmitKind::Object;
  if (isObject)
    if (llvm::Error error =
            compileObject(*translation, *machine).moveInto(object))
      return workbench.error()
             << "cannot make an object: " << llvm::toString(std::move(error));
  if (request.compile.level != OptLevel::O0 &&
      request.compile.results == Results::Argument &&
      request.compile.policy.workspaceIn({}) != Workspace::Heap &&
      llvm::is_contained(object.needs, "malloc"))
    emitWarning(workbench.module().getLoc())
        << "the object needs malloc, for the buffers that stay on the heap";
  if (llvm::is_contained(object.needs, "memrefCopy"))
    emitWarning(workbench.module().getLoc())
        << "the object needs MLIR's memrefCopy, to copy an unranked memref";
  if (failed(workbench.files.write(request.output, [&](raw_ostream &out) {
        if (isObject)
          out << object.bytes;
        else
          printLLVM(*translation, out);
      })))
    return failure();
  if (!request.header.empty() &&
      failed(workbench.files.write(request.header, [&](raw_ostream &out) {
        printHeader(**interface, object.stackBytes, out);
      })))
    return failure();
  return isObject ? figuresOf(object) : "";
}

FailureOr<std::string> berth::writeProgram(Workbench &workbench,
                                           const FunctionPlan *entry,
                                           llvm::TargetMachine *machine) {
  if (workbench.request.emit != EmitKind::MLIR)
    return writeCode(workbench, entry, machine);
  if (!workbench.request.output.empty() && failed(writeMLIR(workbench)))
    return failure();
  return std::string();
}
