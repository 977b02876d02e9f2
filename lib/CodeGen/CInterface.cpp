#include "CodeGen/CInterface.h"

#include "Analysis/Spread.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/ArgumentChecks.h"
#include "Transforms/Boundary/StoredLayout.h"
#include "Transforms/Boundary/Wrappers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

StringRef berth::typeInC(Type element) {
  if (element.isIndex())
    return "intptr_t";
  if (element.isF32() || element.isF64())
    return element.isF32() ? "float" : "double";
  auto integer = dyn_cast<IntegerType>(element);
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
    bool isAnswer = value.shape && value.result;
    all.push_back(
        {Pointer,
         (value.isConst ? "const " : "") + type + (isAnswer ? " **" : " *"),
         value.name});
    for (auto [index, size] :
         llvm::enumerate(value.shape.value_or(SmallVector<int64_t>())))
      if (ShapedType::isDynamic(size))
        all.push_back({isAnswer ? Pointer : Size,
                       isAnswer ? "size_t *" : "size_t ",
                       value.name + "_dim" + std::to_string(index), Type(),
                       !value.isResult});
  }
  for (const CWorkspace &workspace : workspaces)
    if (workspace.argument)
      all.push_back({Pointer, "void *", workspace.name});
  return all;
}

static std::string identifierOf(StringRef text) {
  std::string name;
  for (char letter : text)
    name += llvm::isAlnum(letter) ? letter : '_';
  return name;
}

static llvm::Expected<CValue> describe(Type type, bool isResult,
                                       unsigned number, Operation *entry) {
  CValue value;
  value.name = (isResult ? "result" : "input") + std::to_string(number);
  value.isResult = isResult;
  value.element = type;
  auto memref = dyn_cast<MemRefType>(type);
  if (memref) {
    value.element = memref.getElementType();
    value.shape.emplace(memref.getShape());
  }
  std::optional<ElementLayout> element = storedLayout(value.element, entry);
  if (!element || isa<BaseMemRefType>(value.element) ||
      (memref ? !admitsDense(memref) : typeInC(type) == "void"))
    return llvm::createStringError(
        llvm::formatv("{0}, of type {1}, is neither a dense array nor a "
                      "number that C has",
                      value.name, type)
            .str());
  value.elementBytes = element->stride;
  return value;
}

static std::vector<CWorkspace>
workspacesOf(func::FuncOp entry, const FunctionPlan &plan, bool hasIo) {
  SmallVector<func::FuncOp> sizers = sizeFunctionsOf(entry);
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
    if (arena.provider == Provider::Caller) {
      workspace.argument = entry.getNumArguments() - sizers.size() + provided;
      workspace.sizeFunction = sizers[provided++].getName();
    }
    if (hasIo && !arena.memorySpace)
      for (auto global : entry.getOps<memref::GetGlobalOp>())
        if (marks::arena.isOn(global) && !global.getType().getMemorySpace())
          workspace.global = global.getName();
  }
  return workspaces;
}

llvm::Expected<CInterface> berth::describeForC(func::FuncOp entry,
                                               const FunctionPlan &plan,
                                               const CompileOptions &options) {
  CInterface interface;
  interface.symbol = entry.getName();
  interface.prefix = identifierOf(interface.symbol);
  if (interface.prefix.empty() || !llvm::isAlpha(interface.prefix.front()))
    interface.prefix.insert(0, "berth_");
  FailureOr<SmallVector<IoPlace>> places = findIoPlaces(entry);
  if (failed(places))
    return llvm::createStringError("its inputs have no fixed place");
  interface.workspaces = workspacesOf(entry, plan, !places->empty());

  std::map<std::pair<bool, unsigned>, CValue> values;
  llvm::Error error = llvm::Error::success();
  CValue unusable;
  // Without a number, it takes the first that is free.
  auto add = [&](Type type, bool isResult, unsigned number = 0) -> CValue & {
    while (values.contains({isResult, number}))
      ++number;
    llvm::Expected<CValue> value = describe(type, isResult, number, entry);
    if (value)
      return values[{isResult, number}] = std::move(*value);
    if (error)
      llvm::consumeError(value.takeError());
    else
      error = value.takeError();
    return unusable;
  };
  for (const IoPlace &place : *places)
    add(place.type, place.isResult, place.number).offset = place.offset;

  Program program(entry->getParentOfType<ModuleOp>());
  Spreads spreads(program);
  AssumedAlignments assumed(entry->getParentOfType<ModuleOp>());
  for (auto [index, argument] : llvm::enumerate(entry.getArguments())) {
    if (entry.getArgAttr(index, marks::arena))
      continue;
    auto result = entry.getArgAttrOfType<IntegerAttr>(index, marks::result);
    CValue &value =
        add(argument.getType(), bool(result), result ? result.getInt() : 0);
    value.argument = index;
    if (!isa<MemRefType>(argument.getType()))
      continue;
    value.alignment = neededAlignment(argument, assumed, options.policy);
    if (!result) {
      const Spread &spread = spreads.of(argument);
      value.isConst =
          spread.writers.empty() && spread.results.empty() && !spread.isLost;
    }
  }
  for (auto [index, type] : llvm::enumerate(entry.getResultTypes()))
    add(type, /*isResult=*/true).result = index;
  if (error)
    return std::move(error);
  // What is still returned must be an argument, which nobody has to free.
  for (Type type : entry.getResultTypes())
    if (auto memref = dyn_cast<MemRefType>(type);
        memref &&
        (options.results == Results::Heap || !memref.getLayout().isIdentity()))
      return llvm::createStringError(
          options.results == Results::Heap
              ? "it allocates its results; give --results arg"
              : "it returns a view that need not be dense");
  llvm::append_range(interface.values, llvm::make_second_range(values));
  return interface;
}
