// Workaround assert-message-on-stdout: stock lowering prints the message with
// `puts`, and `abort` drops it with the rest of the buffer unless standard
// output is a terminal.

#include "CodeGen/Stops.h"

#include "CodeGen/Narrow.h"
#include "CodeGen/Object/TargetMachine.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

namespace {
/// The ops of one failed assertion, as stock lowering writes them.
struct Stop {
  LLVM::GlobalOp message;
  LLVM::AddressOfOp address;
  LLVM::GEPOp start;
  LLVM::CallOp print, abort;
};
} // namespace

static std::optional<Stop> stopAt(LLVM::CallOp print, SymbolTable &symbols) {
  auto abort = dyn_cast_if_present<LLVM::CallOp>(print->getNextNode());
  if (print.getCallee() != "puts" || print->getNumOperands() != 1 || !abort ||
      abort.getCallee() != "abort" || !print->use_empty())
    return std::nullopt;
  auto start = print->getOperand(0).getDefiningOp<LLVM::GEPOp>();
  auto address =
      start ? start.getBase().getDefiningOp<LLVM::AddressOfOp>() : nullptr;
  if (!address || !address.getGlobalName().starts_with("assert_msg") ||
      !start->hasOneUse() || !address->hasOneUse())
    return std::nullopt;
  auto message = symbols.lookup<LLVM::GlobalOp>(address.getGlobalName());
  if (!message ||
      !isa_and_nonnull<DenseIntElementsAttr>(message.getValueAttr()))
    return std::nullopt;
  return Stop{message, address, start, print, abort};
}

static void trap(Stop stop, SymbolTable &symbols) {
  OpBuilder builder(stop.abort);
  LLVM::Trap::create(builder, stop.abort.getLoc());
  for (Operation *op : std::initializer_list<Operation *>{
           stop.abort, stop.print, stop.start, stop.address})
    op->erase();
  symbols.erase(stop.message);
}

static void writeToStandardError(Stop stop, SymbolTable &symbols,
                                 const llvm::Triple &triple) {
  auto module = cast<ModuleOp>(symbols.getOp());
  ImplicitLocOpBuilder builder(stop.print.getLoc(), stop.print);
  StringRef name = triple.isOSWindows() ? "_write" : "write";
  // The program's own `write` hides the C library's.
  Operation *own = symbols.lookup(name);
  auto declared = dyn_cast_if_present<LLVM::LLVMFuncOp>(own);
  bool formats = own && (!declared || !declared.isExternal());

  std::string text;
  for (char letter :
       cast<DenseIntElementsAttr>(stop.message.getValueAttr()).getRawData())
    text.append(letter == '%' && formats ? 2 : letter != 0, letter);
  text += '\n';
  stop.message.setValueAttr(builder.getStringAttr(text + '\0'));
  stop.message.setGlobalType(
      LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1));

  Type integer = builder.getI32Type(), pointer = stop.address.getType();
  Type size =
      isNarrow(module) || triple.isOSWindows() ? integer : builder.getI64Type();
  auto type = formats
                  ? LLVM::LLVMFunctionType::get(integer, {integer, pointer},
                                                /*isVarArg=*/true)
                  : LLVM::LLVMFunctionType::get(size, {integer, pointer, size});
  if (formats)
    name = "dprintf";
  if (!symbols.lookup(name)) {
    OpBuilder detached(module.getContext());
    symbols.insert(
        LLVM::LLVMFuncOp::create(detached, module.getLoc(), name, type),
        module.getBody()->begin());
  }
  // Through its address, since the program may declare it with another type.
  SmallVector<Value> operands = {
      LLVM::AddressOfOp::create(builder, pointer, name),
      LLVM::ConstantOp::create(builder, integer, int64_t(2)), stop.address};
  if (!formats)
    operands.push_back(
        LLVM::ConstantOp::create(builder, size, int64_t(text.size())));
  LLVM::CallOp::create(builder, type, operands);
  stop.print.erase();
  stop.start.erase();
}

void berth::rewriteStops(ModuleOp module) {
  auto stated = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  llvm::Triple triple(llvm::Triple::normalize(stated ? stated.strref() : ""));
  SymbolTable symbols(module);
  SmallVector<Stop> stops;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    function.walk([&](LLVM::CallOp call) {
      if (std::optional<Stop> stop = stopAt(call, symbols))
        stops.push_back(*stop);
    });
  if (stops.empty())
    return;
  for (Stop stop : stops) {
    if (triple.getArch() != llvm::Triple::UnknownArch && isBareMetal(triple))
      trap(stop, symbols);
    else
      writeToStandardError(stop, symbols, triple);
  }
  for (StringRef name : {"puts", "abort"})
    if (auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
        function && function.isExternal() &&
        SymbolTable::symbolKnownUseEmpty(function, module))
      symbols.erase(function);
}
