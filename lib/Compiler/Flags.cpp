#include "Compiler/Flags.h"

#include "Options/Fields.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace berth;

template <const auto &Field>
static bool applyText(CompileOptions &options, StringRef text) {
  using Value = typename std::remove_cvref_t<decltype(Field)>::Value;
  auto parsed = PassOptionValue<Value>::parse(text);
  if (!parsed.invalidText)
    Field.apply(options, parsed.value);
  return !parsed.invalidText;
}

/// Applies each item of a list with commas.
template <const auto &Field>
static bool applyItems(CompileOptions &options, StringRef text) {
  return llvm::all_of(llvm::split(text, ','), [&](StringRef item) {
    bool isMisplacedAll = item == "all" && text != item;
    return !isMisplacedAll && applyText<Field>(options, item);
  });
}

template <const auto &Field, auto Apply = applyText<Field>>
static constexpr CompileFlag flagFor(llvm::StringLiteral help) {
  return {Field.name, Field.syntax, help, Apply};
}

/// The flags at the end of the table that the command spells in its own way.
constexpr size_t numPipelineOnlyFlags = 3;

constexpr CompileFlag allFlags[] = {
    flagFor<fields::budget>("make the arena fit, or fail (4096, 64KiB, 1.5MB)"),
    flagFor<fields::entry>(
        "the entry function (main, forward or the only public one)"),
    flagFor<fields::bound, applyItems<fields::bound>>(
        "a dimension, or an integer argument, is from 0 to N"),
    flagFor<fields::donate, applyItems<fields::donate>>(
        "these arguments may be overwritten, or returned"),
    flagFor<fields::workspace>("who provides an arena (heap)"),
    flagFor<fields::results>("who provides the buffers for results (heap)"),
    flagFor<fields::io>("where the inputs and the results lie (arg)"),
    flagFor<fields::align>("the least alignment of a buffer, in bytes (64)"),
    flagFor<fields::allocFn>("allocate by a function like aligned_alloc"),
    flagFor<fields::freeFn>("free by a function like free"),
    flagFor<fields::copyFn>("copy by a function like memcpy"),
    flagFor<fields::scratchpad>(
        "stage loops through this much of memory space 1"),
    flagFor<fields::dma>("keep DMA ops, call an engine in C, or copy (ops)"),
    flagFor<fields::optLevel>("how far to go: 0, 1, 2 or z (2)"),
    flagFor<fields::target>("the triple of the machine to plan for"),
    flagFor<fields::cpu>("its processor, or native"),
};

ArrayRef<CompileFlag> berth::compileFlags() {
  return pipelineFlags().drop_back(numPipelineOnlyFlags);
}

ArrayRef<CompileFlag> berth::pipelineFlags() { return allFlags; }

llvm::Error berth::applyFlag(CompileOptions &options, StringRef name,
                             ArrayRef<std::string> values) {
  const CompileFlag *flag = llvm::find_if(
      allFlags, [&](const CompileFlag &flag) { return flag.name == name; });
  assert(flag != std::end(allFlags) && "no flag has this name");
  if (flag->value == "SIZE" && values.size() > 1)
    return llvm::createStringError("'" + name +
                                   "' takes one size, with no comma");
  for (StringRef value : values)
    if (!flag->apply(options, value))
      return llvm::createStringError(
          invalidValueMessage(name, flag->value, value));
  return llvm::Error::success();
}
