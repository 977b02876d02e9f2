#include "Conversion/Sequences/Runtime/RoutineLibrary.h"

#include "Conversion/Sequences/Runtime/BlockLayout.h"
#include "blockRoutinesText.inc"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Parser/Parser.h"
#include "sequenceRoutinesText.inc"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

constexpr LayoutConstant blockConstants[] = {
    {"wordBytes", wordBytes},
    {"descriptorBytes", descriptorBytes},
    {"headerBytes", headerBytes},
    {"countWord", countWord},
    {"classWord", classWord},
    {"offsetWord", offsetWord},
    {"lengthWord", lengthWord},
    {"kindWord", kindWord},
    {"firstSizeWord", firstSizeWord},
    {"ownedKind", int64_t(BlockKind::Owned)},
    {"adoptedKind", int64_t(BlockKind::Adopted)},
    {"nextField", nextField},
    {"endField", endField},
    {"bytesField", bytesField},
};

constexpr StringLiteral poolArgument = "routine.pool";
constexpr unsigned placeholderWidth = 999;

RoutineSources sequence::sequenceRoutineSources() {
  return {"berth.seq.", sequenceRoutinesText};
}

static bool takesPool(func::FuncOp routine) {
  return routine.getNumArguments() && routine.getArgAttr(0, poolArgument);
}

static bool dependsOnScalar(func::FuncOp routine) {
  auto hasPlaceholder = [](Type type) {
    return getElementTypeOrSelf(type).isInteger(placeholderWidth);
  };
  bool depends = llvm::any_of(routine.getArgumentTypes(), hasPlaceholder);
  routine.walk([&](Operation *op) {
    depends |= llvm::any_of(op->getResultTypes(), hasPlaceholder);
    if (auto call = dyn_cast<func::CallOp>(op))
      depends |=
          call.getCallee() == "stride" || call.getCallee() == "alignment";
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      depends |= !alloc.getAlignment();
  });
  return depends;
}

static void replacePlaceholder(func::FuncOp routine, Type scalar) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](IntegerType type) {
    Type replaced = type.getWidth() == placeholderWidth ? scalar : type;
    return std::pair(replaced, WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(routine, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static void setAllLocations(Operation *root, Location location) {
  root->walk([&](Operation *op) {
    op->setLoc(location);
    for (Region &region : op->getRegions())
      for (BlockArgument argument : region.getArguments())
        argument.setLoc(location);
  });
}

/// `name` without the punctuation of a type, which a linker may not take.
static std::string linkableName(std::string name) {
  llvm::erase_if(
      name, [](char c) { return !llvm::isAlnum(c) && c != '.' && c != '_'; });
  return name;
}

void RoutineLibrary::parseSources() {
  for (auto [name, value] : llvm::concat<const LayoutConstant>(
           ArrayRef(blockConstants), sources.constants))
    constants[name] = value;
  // The attributes of a template are not those that a program may have.
  ParserConfig config(module.getContext(), /*verifyAfterParse=*/false);
  for (std::string_view text : llvm::concat<const std::string_view>(
           ArrayRef(blockRoutinesText), sources.files)) {
    files.push_back(parseSourceString<ModuleOp>(text, config));
    if (!files.back())
      llvm::reportFatalInternalError("a routine of Berth's does not parse");
    for (func::FuncOp routine : files.back()->getOps<func::FuncOp>())
      if (!routine.isExternal())
        templates[routine.getName()] = routine;
  }
}

func::FuncOp RoutineLibrary::findTemplate(StringRef name,
                                          RoutineVariant variant) {
  if (files.empty())
    parseSources();
  func::FuncOp found;
  if (variant.isPooled)
    found = templates.lookup((name + ".pool").str());
  if (!found && isAtomic)
    found = templates.lookup((name + ".atomic").str());
  if (!found)
    found = templates.lookup(name);
  assert(found && "no .mlir file defines this routine");
  return found;
}

memref::GlobalOp RoutineLibrary::nullBlock() {
  if (nullGlobal)
    return nullGlobal;
  OpBuilder builder(module.getContext());
  auto zeros = DenseElementsAttr::get(
      RankedTensorType::get({nullBlockBytes}, builder.getI8Type()), int8_t(0));
  nullGlobal = memref::GlobalOp::create(
      builder, module.getLoc(), (sources.prefix + "zeros").str(),
      builder.getStringAttr("private"),
      MemRefType::get({nullBlockBytes}, builder.getI8Type()), zeros,
      /*constant=*/true, builder.getI64IntegerAttr(wordBytes));
  symbols.insert(nullGlobal);
  return nullGlobal;
}

void RoutineLibrary::addToModule(func::FuncOp routine, const Twine &name,
                                 CountedRole role) {
  routine.setName((sources.prefix + name).str());
  routine.setPrivate();
  marks::counted.set(routine, role);
  symbols.insert(routine);
}

void RoutineLibrary::specializeBody(func::FuncOp routine,
                                    RoutineVariant variant) {
  ElementBlockLayout layout(variant.scalar, module, policy());
  auto constantNamed = [&](StringRef name) -> std::optional<int64_t> {
    if (name == "stride")
      return layout.stride;
    if (name == "alignment")
      return layout.alignment;
    if (constants.contains(name))
      return constants.at(name);
    return std::nullopt;
  };
  routine.walk([&](Operation *op) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        alloc && !alloc.getAlignment())
      alloc.setAlignment(layout.alignment);
    if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
      get.setName(nullBlock().getName());
      get.getResult().setType(nullBlock().getType());
    }
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    if (std::optional<int64_t> value = constantNamed(call.getCallee())) {
      OpBuilder builder(call);
      call.replaceAllUsesWith(
          arith::ConstantIndexOp::create(builder, call.getLoc(), *value));
      call.erase();
      return;
    }
    func::FuncOp callee = instantiate(call.getCallee(), variant);
    call.setCallee(callee.getName());
    marks::counted.copy(callee, call);
    // The callee has dropped its pool.
    if (call.getNumOperands() > callee.getNumArguments())
      call->eraseOperand(0);
  });
}

func::FuncOp RoutineLibrary::instantiate(StringRef name,
                                         RoutineVariant variant) {
  func::FuncOp original = findTemplate(name, variant);
  std::string key = name.str();
  if (dependsOnScalar(original))
    key += llvm::formatv(".{0}", variant.scalar);
  if (takesPool(original) && variant.isPooled)
    key += ".pool";
  if (func::FuncOp found = instances.lookup(key))
    return found;

  func::FuncOp routine = original.clone();
  instances[key] = routine;
  setAllLocations(routine, module.getLoc());
  replacePlaceholder(routine, variant.scalar);
  addToModule(routine, linkableName(key),
              marks::counted.get(original).value_or(CountedRole::Lends));
  specializeBody(routine, variant);
  if (takesPool(original) && variant.isPooled)
    routine.removeArgAttr(0, poolArgument);
  else if (takesPool(original))
    (void)routine.eraseArgument(0);
  for (BlockArgument argument : routine.getArguments())
    if (marks::consumed.remove(argument))
      setConsumed(routine, argument.getArgNumber());
  return routine;
}

func::FuncOp
RoutineLibrary::generate(StringRef name, FunctionType type, CountedRole role,
                         function_ref<void(func::FuncOp)> writeBody) {
  std::string key = llvm::formatv("{0} {1}", name, type);
  if (func::FuncOp found = instances.lookup(key))
    return found;
  auto routine = func::FuncOp::create(module.getLoc(), name, type);
  instances[key] = routine;
  addToModule(routine, name, role);
  routine.addEntryBlock();
  writeBody(routine);
  return routine;
}

func::CallOp RoutineLibrary::call(ImplicitLocOpBuilder &builder,
                                  func::FuncOp routine, Value pool,
                                  ValueRange arguments) {
  SmallVector<Value> operands(arguments);
  if (operands.size() < routine.getNumArguments())
    operands.insert(operands.begin(), pool);
  auto op = func::CallOp::create(builder, routine, operands);
  marks::counted.copy(routine, op);
  return op;
}

bool RoutineLibrary::consumes(OpOperand &use) const {
  return consumed.contains(
      {cast<func::CallOp>(use.getOwner()).getCalleeAttr().getAttr(),
       use.getOperandNumber()});
}
