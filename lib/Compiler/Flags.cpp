#include "Compiler/Flags.h"

#include "Support/Quantities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace berth;

/// Takes `SPACE=` off the front of `value`. Null if it names no space.
static SpacePolicy *takeSpace(CompileOptions &options, StringRef &value) {
  if (!value.contains('='))
    return &options.policy.everywhere;
  auto [space, rest] = value.rsplit('=');
  value = rest;
  if (uint64_t number = 0; !space.getAsInteger(10, number))
    return &options.policy.spaces[std::to_string(number)];
  return space.starts_with("#") || space.starts_with("\"")
             ? &options.policy.spaces[space.str()]
             : nullptr;
}

static bool setAlignment(CompileOptions &options, StringRef value) {
  SpacePolicy *policy = takeSpace(options, value);
  return policy && !value.getAsInteger(10, policy->alignment.emplace()) &&
         Policy::isValidAlignment(*policy->alignment);
}

static bool setWorkspace(CompileOptions &options, StringRef value) {
  SpacePolicy *policy = takeSpace(options, value);
  return policy &&
         (policy->workspace = StringSwitch<std::optional<Workspace>>(value)
                                  .Case("heap", Workspace::Heap)
                                  .Case("arg", Workspace::Argument)
                                  .Case("static", Workspace::Static)
                                  .Default(std::nullopt));
}

template <auto Member, auto Make>
static bool setFunction(CompileOptions &options, StringRef value) {
  SpacePolicy *policy = takeSpace(options, value);
  if (!policy || value.empty() || llvm::isDigit(value.front()) ||
      !llvm::all_of(value, [](char letter) {
        return llvm::isAlnum(letter) || letter == '_';
      }))
    return false;
  policy->*Member = Make(value.str());
  return true;
}

static bool addBound(CompileOptions &options, StringRef value) {
  return llvm::all_of(split(value, ','), [&](StringRef one) {
    auto [subject, limit] = one.split('=');
    auto [argument, dimension] = subject.split(':');
    Bound &bound = options.bounds.emplace_back();
    return !argument.getAsInteger(10, bound.argument) &&
           (!subject.contains(':') ||
            !dimension.getAsInteger(10, bound.dimension.emplace())) &&
           !limit.getAsInteger(10, bound.limit) && bound.limit >= 0;
  });
}

static bool addDonated(CompileOptions &options, StringRef value) {
  if (value == "all")
    return options.donateAll = true;
  return llvm::all_of(split(value, ','), [&](StringRef one) {
    return !one.getAsInteger(10, options.donated.emplace_back());
  });
}

static bool setResults(CompileOptions &options, StringRef value) {
  options.results = value == "arg" ? Results::Argument : Results::Heap;
  return value == "arg" || value == "heap";
}

static bool setIo(CompileOptions &options, StringRef value) {
  options.io = value == "arena" ? Io::Arena : Io::Arguments;
  return value == "arena" || value == "arg";
}

static bool setDma(CompileOptions &options, StringRef value) {
  options.dma = StringSwitch<Dma>(value)
                    .Case("calls", Dma::Calls)
                    .Case("copy", Dma::Copy)
                    .Default(Dma::Ops);
  return options.dma != Dma::Ops || value == "ops";
}

static bool setEntry(CompileOptions &options, StringRef value) {
  options.entry = value;
  return true;
}

static bool setBudget(CompileOptions &options, StringRef value) {
  options.budget = parseSize(value);
  return options.budget.has_value();
}

static bool setScratchpad(CompileOptions &options, StringRef value) {
  options.scratchpad = parseSize(value);
  return options.scratchpad.has_value();
}

constexpr CompileFlag flags[] = {
    {"budget", "SIZE", "make the arena fit, or fail (4096, 64KiB, 1.5MB)",
     setBudget},
    {"entry", "NAME",
     "the entry function (main, forward or the only public one)", setEntry},
    {"bound", "ARG:DIM=N|ARG=N",
     "a dimension, or an integer argument, is from 0 to N", addBound},
    {"donate", "ARG,...|all", "these arguments may be overwritten, or returned",
     addDonated},
    {"workspace", "[SPACE=]heap|arg|static", "who provides an arena (heap)",
     setWorkspace},
    {"results", "heap|arg", "who provides the buffers for results (heap)",
     setResults},
    {"io", "arg|arena", "where the inputs and the results lie (arg)", setIo},
    {"align", "[SPACE=]POWER-OF-2",
     "the least alignment of a buffer, in bytes (64)", setAlignment},
    {"alloc-fn", "[SPACE=]C-NAME", "allocate by a function like aligned_alloc",
     setFunction<&SpacePolicy::allocate, allocateByCalling>},
    {"free-fn", "[SPACE=]C-NAME", "free by a function like free",
     setFunction<&SpacePolicy::free, freeByCalling>},
    {"copy-fn", "[SPACE=]C-NAME", "copy by a function like memcpy",
     setFunction<&SpacePolicy::copy, copyByCalling>},
    {"scratchpad", "SIZE", "stage loops through this much of memory space 1",
     setScratchpad},
    {"dma", "ops|calls|copy",
     "keep DMA ops, call an engine in C, or copy (ops)", setDma},
};

ArrayRef<CompileFlag> berth::compileFlags() { return flags; }

llvm::Error berth::applyFlag(CompileOptions &options, StringRef name,
                             ArrayRef<std::string> values) {
  const CompileFlag *flag = llvm::find_if(
      flags, [&](const CompileFlag &flag) { return flag.name == name; });
  if (flag->value == "SIZE" && values.size() > 1)
    return llvm::createStringError("'" + name +
                                   "' takes one size, with no comma");
  for (StringRef value : values)
    if (!flag->apply(options, value))
      return llvm::createStringError("'" + name + "' takes " + flag->value +
                                     ", not '" + value + "'");
  return llvm::Error::success();
}
