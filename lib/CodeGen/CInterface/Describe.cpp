// Reads the C interface off the planned entry function.

#include "CodeGen/CInterface/CInterface.h"

#include "Analysis/ForwardAliases.h"
#include "Builders/MemRefTypes.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/ArgumentChecks.h"
#include "Transforms/Boundary/StoredLayout.h"
#include "Transforms/Boundary/Wrappers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace berth;

StringRef berth::typeInC(mlir::Type element) {
  if (element.isIndex())
    return "intptr_t";
  if (element.isF32() || element.isF64())
    return element.isF32() ? "float" : "double";
  auto integer = dyn_cast<mlir::IntegerType>(element);
  bool isSigned = integer && !integer.isUnsigned();
  switch (element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0) {
  case 1:
    return "uint8_t";
  case 8:
    return isSigned ? "int8_t" : "uint8_t";
  case 16:
    return isSigned ? "int16_t" : "uint16_t";
  case 32:
    return isSigned ? "int32_t" : "uint32_t";
  case 64:
    return isSigned ? "int64_t" : "uint64_t";
  default:
    return "void";
  }
}

std::vector<CParameter> CInterface::parameters() const {
  using enum CParameter::Kind;
  std::vector<CParameter> all;
  for (const CValue &value : values) {
    std::string type = typeInC(value.element).str();
    if (value.offset)
      continue;
    if (!value.shape && !value.isResult) {
      all.push_back({Scalar, type + " ", value.name, value.element,
                     value.element.isSignlessIntOrIndex()});
      continue;
    }
    bool isReturned = value.shape && value.result;
    all.push_back(
        {Pointer,
         (value.isConst ? "const " : "") + type + (isReturned ? " **" : " *"),
         value.name});
    for (auto [index, size] :
         enumerate(value.shape.value_or(SmallVector<int64_t>())))
      if (mlir::ShapedType::isDynamic(size))
        all.push_back({isReturned ? Pointer : Size,
                       isReturned ? "size_t *" : "size_t ",
                       value.name + "_dim" + std::to_string(index),
                       mlir::Type(), !value.isResult});
  }
  for (const CWorkspace &workspace : workspaces)
    if (workspace.argument)
      all.push_back({Pointer, "void *", workspace.name});
  return all;
}

std::vector<CParameter> CInterface::sizeParameters() const {
  std::vector<CParameter> all = parameters();
  erase_if(all, [](const CParameter &one) { return !one.setsSizes; });
  return all;
}

static std::string identifierOf(StringRef text) {
  std::string name;
  for (char letter : text)
    name += isAlnum(letter) ? letter : '_';
  return name;
}

static Expected<CValue> describeValue(mlir::Type type, bool isResult,
                                      unsigned number, mlir::Operation *entry) {
  CValue value;
  value.name = (isResult ? "result" : "input") + std::to_string(number);
  value.isResult = isResult;
  value.element = type;
  auto memref = dyn_cast<mlir::MemRefType>(type);
  if (memref) {
    value.element = memref.getElementType();
    value.shape.emplace(memref.getShape());
  }
  std::optional<ElementLayout> element = storedLayout(value.element, entry);
  if (!element || isa<mlir::BaseMemRefType>(value.element) ||
      (memref ? !admitsDense(memref) : typeInC(type) == "void"))
    return createStringError(
        formatv("{0}, of type {1}, is neither a dense array nor a "
                "number that C has",
                value.name, type)
            .str());
  value.elementBytes = element->stride;
  return value;
}

static std::vector<CWorkspace>
workspacesOf(mlir::func::FuncOp entry, const FunctionPlan &plan, bool hasIo) {
  SmallVector<mlir::func::FuncOp> sizers = sizeFunctionsOf(entry);
  // Both the arguments and their size functions are in the order of the arenas.
  unsigned provided = 0;
  std::vector<CWorkspace> workspaces;
  for (const PlannedArena &arena : plan.arenas) {
    CWorkspace &workspace = workspaces.emplace_back();
    workspace.name = "workspace";
    if (arena.memorySpace)
      workspace.name += "_" + identifierOf(Policy::nameOf(arena.memorySpace));
    workspace.alignment = arena.alignment;
    if (!arena.symbolic)
      workspace.bytes = arena.bytes;
    if (arena.provider == ArenaProvider::Caller) {
      workspace.argument = entry.getNumArguments() - sizers.size() + provided;
      workspace.sizeFunction = sizers[provided++].getName();
    }
    if (hasIo && !arena.memorySpace)
      for (auto global : entry.getOps<mlir::memref::GetGlobalOp>())
        if (marks::arena.isOn(global) && !global.getType().getMemorySpace())
          workspace.global = global.getName();
  }
  return workspaces;
}

/// Returns the inputs and then the results, each by its number in the source.
static Expected<std::vector<CValue>> valuesOf(mlir::func::FuncOp entry,
                                              ArrayRef<IoPlace> places,
                                              const Policy &policy) {
  std::map<std::pair<bool, unsigned>, CValue> values;
  // A value gets the first number from `number` on that is free.
  auto add = [&](mlir::Type type, bool isResult,
                 unsigned number) -> Expected<CValue &> {
    while (values.contains({isResult, number}))
      ++number;
    CValue &value = values[{isResult, number}];
    if (Error error =
            describeValue(type, isResult, number, entry).moveInto(value))
      return std::move(error);
    return value;
  };
  for (const IoPlace &place : places) {
    Expected<CValue &> value = add(place.type, place.isResult, place.number);
    if (!value)
      return value.takeError();
    value->offset = place.offset;
  }

  auto module = entry->getParentOfType<mlir::ModuleOp>();
  Program program(module);
  ForwardAliasAnalysis forwardAliases(program);
  AssumedAlignments assumed(module);
  for (mlir::BlockArgument argument : entry.getArguments()) {
    if (marks::arena.isOn(argument))
      continue;
    std::optional<int64_t> result = marks::result.get(argument);
    Expected<CValue &> value =
        add(argument.getType(), result.has_value(), result.value_or(0));
    if (!value)
      return value.takeError();
    value->argument = argument.getArgNumber();
    if (!isa<mlir::MemRefType>(argument.getType()))
      continue;
    value->alignment = neededAlignment(argument, assumed, policy);
    if (!result) {
      const ForwardAliases &aliases = forwardAliases.aliasesOf(argument);
      value->isConst = !aliases.mayBeWritten() && aliases.results.empty();
    }
  }

  for (auto [index, type] : enumerate(entry.getResultTypes())) {
    Expected<CValue &> value = add(type, /*isResult=*/true, 0);
    if (!value)
      return value.takeError();
    value->result = index;
  }
  auto inOrder = make_second_range(values);
  return std::vector<CValue>(inOrder.begin(), inOrder.end());
}

/// Checks that each memref that is still returned is a dense view of an
/// argument, which nobody has to free.
static Error checkReturnedMemRefs(mlir::func::FuncOp entry, Results results) {
  for (mlir::Type type : entry.getResultTypes()) {
    auto memref = dyn_cast<mlir::MemRefType>(type);
    if (memref && results == Results::Heap)
      return createStringError("it allocates its results; give --results arg");
    if (memref && !memref.getLayout().isIdentity())
      return createStringError("it returns a view that need not be dense");
  }
  return Error::success();
}

Expected<CInterface> berth::describeForC(mlir::func::FuncOp entry,
                                         const FunctionPlan &plan,
                                         const CompileOptions &options) {
  CInterface interface;
  interface.symbol = entry.getName();
  interface.prefix = identifierOf(interface.symbol);
  if (interface.prefix.empty() || !isAlpha(interface.prefix.front()))
    interface.prefix.insert(0, "berth_");
  FailureOr<SmallVector<IoPlace>> places = findIoPlaces(entry);
  if (failed(places))
    return createStringError("its inputs have no fixed place");
  interface.workspaces = workspacesOf(entry, plan, !places->empty());
  if (Error error =
          valuesOf(entry, *places, options.policy).moveInto(interface.values))
    return std::move(error);
  if (Error error = checkReturnedMemRefs(entry, options.results))
    return std::move(error);
  return interface;
}
