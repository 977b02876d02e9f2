// Workaround assert-message-on-stdout: stock lowering prints the message with
// `puts`, and `abort` drops it with the rest of the buffer unless standard
// output is a terminal.

#include "CodeGen/ToLLVM/Assertions.h"

#include "CodeGen/Narrow.h"
#include "CodeGen/Object/TargetMachine.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

namespace {
/// The ops of one failed assertion, as stock lowering writes them.
struct FailedAssertion {
  LLVM::GlobalOp message;
  LLVM::AddressOfOp address;
  LLVM::GEPOp start;
  LLVM::CallOp print, abort;
};
} // namespace

/// Returns the assertion whose message `print` writes, if it is such a call.
static std::optional<FailedAssertion>
matchFailedAssertion(LLVM::CallOp print, SymbolTable &symbols) {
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
  return FailedAssertion{message, address, start, print, abort};
}

static void replaceByTrap(FailedAssertion assertion, SymbolTable &symbols) {
  OpBuilder builder(assertion.abort);
  LLVM::Trap::create(builder, assertion.abort.getLoc());
  for (Operation *op :
       std::initializer_list<Operation *>{assertion.abort, assertion.print,
                                          assertion.start, assertion.address})
    op->erase();
  symbols.erase(assertion.message);
}

static void writeToStandardError(FailedAssertion assertion,
                                 SymbolTable &symbols,
                                 const llvm::Triple &triple) {
  auto module = cast<ModuleOp>(symbols.getOp());
  ImplicitLocOpBuilder builder(assertion.print.getLoc(), assertion.print);
  StringRef name = triple.isOSWindows() ? "_write" : "write";
  // The program's own `write` hides the C library's, which leaves `dprintf`.
  Operation *own = symbols.lookup(name);
  auto declared = dyn_cast_if_present<LLVM::LLVMFuncOp>(own);
  bool usesDprintf = own && (!declared || !declared.isExternal());

  std::string text;
  for (char letter :
       cast<DenseIntElementsAttr>(assertion.message.getValueAttr())
           .getRawData()) {
    if (letter == '%' && usesDprintf)
      text += '%';
    if (letter)
      text += letter;
  }
  text += '\n';
  assertion.message.setValueAttr(builder.getStringAttr(text + '\0'));
  assertion.message.setGlobalType(
      LLVM::LLVMArrayType::get(builder.getI8Type(), text.size() + 1));

  Type integer = builder.getI32Type(), pointer = assertion.address.getType();
  Type size = has32BitPointers(module) || triple.isOSWindows()
                  ? integer
                  : builder.getI64Type();
  auto type = usesDprintf
                  ? LLVM::LLVMFunctionType::get(integer, {integer, pointer},
                                                /*isVarArg=*/true)
                  : LLVM::LLVMFunctionType::get(size, {integer, pointer, size});
  if (usesDprintf)
    name = "dprintf";
  if (!symbols.lookup(name)) {
    OpBuilder detached(module.getContext());
    symbols.insert(
        LLVM::LLVMFuncOp::create(detached, module.getLoc(), name, type),
        module.getBody()->begin());
  }
  // The call is indirect, since the program may declare it with another type.
  SmallVector<Value> operands = {
      LLVM::AddressOfOp::create(builder, pointer, name),
      LLVM::ConstantOp::create(builder, integer, int64_t(2)),
      assertion.address};
  if (!usesDprintf)
    operands.push_back(
        LLVM::ConstantOp::create(builder, size, int64_t(text.size())));
  LLVM::CallOp::create(builder, type, operands);
  assertion.print.erase();
  assertion.start.erase();
}

void berth::rewriteFailedAssertions(ModuleOp module) {
  auto stated = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  llvm::Triple triple(llvm::Triple::normalize(stated ? stated.strref() : ""));
  SymbolTable symbols(module);
  SmallVector<FailedAssertion> assertions;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    function.walk([&](LLVM::CallOp call) {
      if (std::optional<FailedAssertion> assertion =
              matchFailedAssertion(call, symbols))
        assertions.push_back(*assertion);
    });
  if (assertions.empty())
    return;
  for (FailedAssertion assertion : assertions) {
    if (triple.getArch() != llvm::Triple::UnknownArch && isBareMetal(triple))
      replaceByTrap(assertion, symbols);
    else
      writeToStandardError(assertion, symbols, triple);
  }
  for (StringRef name : {"puts", "abort"})
    if (auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
        function && function.isExternal() &&
        SymbolTable::symbolKnownUseEmpty(function, module))
      symbols.erase(function);
}
