#include "Run/Jit/Jit.h"

#include "CodeGen/Object/TargetMachine.h"
#include "Dialect/Marks.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace berth;

constexpr StringLiteral invokeName = "berth.invoke";

Jit::Jit() = default;
Jit::~Jit() = default;

const char *Jit::find(StringRef name) const {
  return expectedToOptional(engine->lookup(name))
      .value_or(orc::ExecutorAddr())
      .toPtr<const char *>();
}

/// Adds the function that `Jit::call` calls, which loads the arguments of
/// `entry` from its slots and stores the results to them.
static void addInvoke(Function &entry, unsigned numResults) {
  IRBuilder<> builder(entry.getContext());
  Type *pointer = builder.getPtrTy();
  Function *invoke = Function::Create(
      FunctionType::get(builder.getVoidTy(), pointer, /*isVarArg=*/false),
      Function::ExternalLinkage, invokeName, entry.getParent());
  builder.SetInsertPoint(BasicBlock::Create(entry.getContext(), "", invoke));
  unsigned slots = 0;
  auto nextSlot = [&] {
    return builder.CreateLoad(
        pointer,
        builder.CreateConstGEP1_32(pointer, invoke->getArg(0), slots++));
  };

  SmallVector<Value *> arguments;
  for (Argument &parameter : entry.args())
    arguments.push_back(
        builder.CreateAlignedLoad(parameter.getType(), nextSlot(), Align(1)));
  Value *results = builder.CreateCall(&entry, arguments);
  for (unsigned i = 0; i < numResults; ++i)
    builder.CreateAlignedStore(
        numResults == 1 ? results : builder.CreateExtractValue(results, i),
        nextSlot(), Align(1));
  builder.CreateRetVoid();
}

static Error define(orc::LLJIT &engine, StringRef name, const void *address) {
  return engine.getMainJITDylib().define(orc::absoluteSymbols(
      {{engine.mangleAndIntern(name),
        {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported}}}));
}

Error Jit::addWeights(Translation &translation) {
  for (const Weight &weight : translation.weights) {
    GlobalVariable *global = translation.module->getNamedGlobal(weight.name);
    if (!global || !weight.bytes)
      continue;
    const char *bytes = weight.bytes->data();
    Align alignment = global->getAlign().valueOrOne();
    if (!global->isConstant() || !isAddrAligned(alignment, bytes)) {
      std::unique_ptr<WritableMemoryBuffer> copy =
          WritableMemoryBuffer::getNewUninitMemBuffer(weight.bytes->size(), "",
                                                      alignment);
      if (!copy)
        return createStringError("out of memory for the weights");
      bytes = copy->getBufferStart();
      llvm::copy(*weight.bytes, copy->getBufferStart());
      copies.push_back(std::move(copy));
    }
    if (Error error = define(*engine, weight.name, bytes))
      return error;
  }
  return Error::success();
}

/// Binds the allocation and transfer functions to the hooks, under other names.
/// Under its own name, LLVM would drop an allocation that it can do without, or
/// turn it into a call of `calloc`.
static Error
replaceFunctions(orc::LLJIT &engine, Module &module,
                 const std::map<std::string, std::string> &policyFunctions,
                 const HeapHooks &heap, const TransferHooks &transfers) {
  SmallVector<std::pair<StringRef, void *>> replacements = {
      {"malloc", reinterpret_cast<void *>(heap.malloc)},
      {"aligned_alloc", reinterpret_cast<void *>(heap.alignedAlloc)},
      {"calloc", reinterpret_cast<void *>(heap.calloc)},
      {"realloc", reinterpret_cast<void *>(heap.realloc)},
      {"posix_memalign", reinterpret_cast<void *>(heap.posixMemalign)},
      {"free", reinterpret_cast<void *>(heap.free)}};
  auto word = [](AllocatorRole role) { return marks::allocator.wordFor(role); };
  const std::map<StringRef, void *> byRole = {
      {word(AllocatorRole::Alloc), reinterpret_cast<void *>(heap.alignedAlloc)},
      {word(AllocatorRole::Free), reinterpret_cast<void *>(heap.free)},
      {word(AllocatorRole::Copy), reinterpret_cast<void *>(transfers.copy)},
      {word(AllocatorRole::DmaStart),
       reinterpret_cast<void *>(transfers.start)},
      {word(AllocatorRole::DmaWait), reinterpret_cast<void *>(transfers.wait)}};
  for (auto &[name, role] : policyFunctions)
    if (auto found = byRole.find(role); found != byRole.end())
      replacements.emplace_back(name, found->second);
  for (auto [name, address] : replacements) {
    Function *function = module.getFunction(name);
    if (!function || !function->isDeclaration())
      continue;
    function->setName("berth." + name);
    if (function->getReturnType()->isPointerTy())
      function->addRetAttr(Attribute::NoAlias);
    if (Error error = define(engine, function->getName(), address))
      return error;
  }
  return Error::success();
}

/// Loads MLIR's own run-time libraries, for programs that print or use `bf16`.
static void loadRunnerLibraries() {
  for (StringRef name : {"mlir_c_runner_utils", "mlir_runner_utils"})
    sys::DynamicLibrary::LoadLibraryPermanently(
        (BERTH_MLIR_LIBRARY_DIR "/lib" + name + BERTH_SHARED_SUFFIX)
            .str()
            .c_str());
}

/// Whether LLVM has any freedom in how it computes a floating-point value.
static bool mayRoundOtherwise(Module &module) {
  for (Function &function : module)
    for (Instruction &op : instructions(function))
      if (op.getType()->isFPOrFPVectorTy() &&
          (isa<CallInst>(op) || op.getType()->getScalarSizeInBits() < 32 ||
           (isa<FPMathOperator>(op) && op.getFastMathFlags().any())))
        return true;
  return false;
}

/// Folds memref descriptors away, since LLVM's quick code generator gives up on
/// each op that builds a struct.
static void splitDescriptors(Module &module) {
  for (Function &function : module)
    for (BasicBlock &block : function)
      SimplifyInstructionsInBlock(&block);
}

/// Retargets `module` to `machine`, and leaves it one exported function, which
/// calls `entry`.
static Error prepareForHost(Module &module, const TargetMachine &machine,
                            StringRef entry, unsigned numResults) {
  if (module.getDataLayout().getPointerSize() != sizeof(void *))
    return createStringError(
        "it is planned for a target with " +
        Twine(module.getDataLayout().getPointerSizeInBits()) + "-bit pointers");
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  Function *function = module.getFunction(entry);
  if (!function)
    return createStringError("'" + entry + "' is not in the outermost module");
  for (Function &other : module)
    if (!other.isDeclaration())
      other.setLinkage(GlobalValue::InternalLinkage);
  addInvoke(*function, numResults);
  return Error::success();
}

Expected<std::unique_ptr<Jit>> Jit::create(Translation translation,
                                           StringRef entry, unsigned numResults,
                                           const HeapHooks &heap,
                                           const TransferHooks &transfers,
                                           bool skipsOptimization) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  loadRunnerLibraries();
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return host.takeError();
  host->setRelocationModel(Reloc::PIC_);
  bool optimizes = !skipsOptimization || mayRoundOtherwise(*translation.module);
  if (!optimizes)
    host->setCodeGenOptLevel(CodeGenOptLevel::None);
  Expected<std::unique_ptr<TargetMachine>> machine =
      host->createTargetMachine();
  if (!machine)
    return machine.takeError();

  std::unique_ptr<Jit> jit(new Jit);
  if (Error error = orc::LLJITBuilder()
                        .setJITTargetMachineBuilder(*host)
                        .create()
                        .moveInto(jit->engine))
    return std::move(error);
  // The lookup below fails too, but only this says why.
  auto cause = std::make_shared<std::string>();
  jit->engine->getExecutionSession().setErrorReporter(
      [cause](Error error) { *cause = toString(std::move(error)); });

  Module &module = *translation.module;
  if (Error error = prepareForHost(module, **machine, entry, numResults))
    return std::move(error);
  if (Error error = joinErrors(jit->addWeights(translation),
                               replaceFunctions(*jit->engine, module,
                                                translation.policyFunctions,
                                                heap, transfers)))
    return std::move(error);
  if (optimizes)
    optimize(module, **machine);
  else
    splitDescriptors(module);

  if (Error error = jit->engine->addIRModule(orc::ThreadSafeModule(
          std::move(translation.module), std::move(translation.context))))
    return std::move(error);
  Expected<orc::ExecutorAddr> address = jit->engine->lookup(invokeName);
  if (!address) {
    std::string message = toString(address.takeError());
    return createStringError(cause->empty() ? message : *cause);
  }
  jit->invoke = address->toPtr<void(void *const *)>();
  return jit;
}
