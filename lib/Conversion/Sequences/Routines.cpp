#include "Conversion/Sequences/Routines.h"

#include "Conversion/Sequences/Cells.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

constexpr StringLiteral consumedMark = "berth.consumed";

static bool takesPool(const RoutineText &routine) {
  return routine.text.starts_with("(%pool");
}

static std::string replaced(StringRef text, StringRef from, int64_t number) {
  SmallVector<StringRef> parts;
  text.split(parts, from);
  return llvm::join(parts, std::to_string(number));
}

/// A name with a type in it, as any linker takes it.
static std::string spellingOf(std::string name) {
  llvm::erase_if(
      name, [](char c) { return !llvm::isAlnum(c) && c != '.' && c != '_'; });
  return name;
}

MemRefType Routines::cellType(MLIRContext *context) {
  return MemRefType::get({ShapedType::kDynamic}, IntegerType::get(context, 8));
}

StringAttr Routines::noneName() {
  if (none)
    return none;
  OpBuilder builder(module.getContext());
  auto type = cellType().clone({firstSizeWord * wordBytes});
  auto zeros = DenseElementsAttr::get(
      RankedTensorType::get(type.getShape(), builder.getI8Type()), int8_t(0));
  return none = symbols.insert(memref::GlobalOp::create(
             builder, module.getLoc(), (prefix + "zeros").str(),
             builder.getStringAttr("private"), cast<MemRefType>(type), zeros,
             /*constant=*/true, builder.getI64IntegerAttr(wordBytes)));
}

void Routines::adopt(func::FuncOp routine, const Twine &name, StringRef role) {
  routine.setName((prefix + name).str());
  routine.setPrivate();
  routine->setAttr(marks::counted, StringAttr::get(module.getContext(), role));
  symbols.insert(routine);
}

func::FuncOp Routines::parse(const RoutineText &routine, Variant variant) {
  BoxLayout layout(variant.scalar, module, policy);
  auto [signature, body] = routine.text.split('\n');
  std::string text =
      llvm::formatv("!scalar = {0}\n{1}func.func @f{2}\n{3}{4}", variant.scalar,
                    routineAliases, signature, routineConstants, body);
  text = replaced(replaced(text, "$stride", layout.stride), "$alignment",
                  layout.alignment);
  Block block;
  if (failed(parseSourceString(
          text, &block,
          ParserConfig(module.getContext(), /*verifyAfterParse=*/false))))
    llvm::reportFatalInternalError("a routine of Berth's does not parse");
  auto function = cast<func::FuncOp>(block.front());
  function->remove();
  function.walk([&](Operation *op) {
    op->setLoc(module.getLoc());
    for (Region &region : op->getRegions())
      for (BlockArgument argument : region.getArguments())
        argument.setLoc(module.getLoc());
  });
  return function;
}

func::FuncOp Routines::get(StringRef name, Variant variant) {
  using enum RoutineText::For;
  const RoutineText &text =
      *llvm::find_if(texts, [&](const RoutineText &candidate) {
        return candidate.name == name &&
               llvm::is_contained(
                   {All, variant.isPooled ? RoutineText::For::Pool : Heap,
                    areShared ? Threads : OneThread},
                   candidate.variant);
      });
  std::string key = name.str();
  if (text.text.contains("!flat") || text.text.contains("!scalar") ||
      text.text.contains("$alignment"))
    key += llvm::formatv(".{0}", variant.scalar);
  if (takesPool(text) && variant.isPooled)
    key += ".pool";
  if (func::FuncOp found = written.lookup(key))
    return found;

  func::FuncOp routine = written[key] = parse(text, variant);
  adopt(routine, spellingOf(key),
        name.starts_with("take") ? marks::handsOver : marks::lends);
  bool dropsPool = takesPool(text) && !variant.isPooled;
  routine.walk([&](Operation *op) {
    if (auto global = dyn_cast<memref::GetGlobalOp>(op))
      global.setName(noneName());
    auto call = dyn_cast<func::CallOp>(op);
    if (!call)
      return;
    func::FuncOp callee = get(call.getCallee(), variant);
    call.setCallee(callee.getName());
    call->setAttr(marks::counted, callee->getAttr(marks::counted));
    if (call.getNumOperands() > callee.getNumArguments())
      call->eraseOperand(0);
  });
  if (dropsPool)
    (void)routine.eraseArgument(0);
  for (unsigned argument : llvm::seq(routine.getNumArguments()))
    if (routine.removeArgAttr(argument, consumedMark))
      setConsumed(routine, argument);
  routine.getBody().walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (isOpTriviallyDead(op))
          op->erase();
      });
  return routine;
}

func::FuncOp Routines::get(StringRef name, FunctionType type, StringRef role,
                           function_ref<void(func::FuncOp)> write) {
  std::string key = llvm::formatv("{0} {1}", name, type);
  if (func::FuncOp found = written.lookup(key))
    return found;
  auto routine = written[key] =
      func::FuncOp::create(module.getLoc(), name, type);
  adopt(routine, name, role);
  routine.addEntryBlock();
  write(routine);
  return routine;
}

func::CallOp Routines::call(ImplicitLocOpBuilder &builder, func::FuncOp routine,
                            Value pool, ValueRange arguments) {
  SmallVector<Value> all(arguments);
  if (all.size() < routine.getNumArguments())
    all.insert(all.begin(), pool);
  auto op = func::CallOp::create(builder, routine, all);
  op->setAttr(marks::counted, routine->getAttr(marks::counted));
  return op;
}

bool Routines::consumes(OpOperand &use) const {
  return consumed.contains(
      {cast<func::CallOp>(use.getOwner()).getCalleeAttr().getAttr(),
       use.getOperandNumber()});
}

LogicalResult sequence::retypeAsCells(ModuleOp module,
                                      function_ref<bool(Operation *)> isOwnOp,
                                      function_ref<bool(Type)> isOwnType) {
  auto refuseLeft = [&](Operation *op) -> WalkResult {
    if (!isOwnOp(op))
      return success();
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' can only be lowered in a function of a 'builtin.module'";
  };
  if (module.walk(refuseLeft).wasInterrupted())
    return failure();

  // No external function that is passed as a value hands over a cell.
  module.walk([&](func::CallIndirectOp call) {
    if (llvm::any_of(call.getResultTypes(), isOwnType))
      marks::internal.set(call);
  });
  Type cell = Routines::cellType(module.getContext());
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) {
    return isOwnType(type) ? std::optional(cell) : std::nullopt;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  return success();
}
