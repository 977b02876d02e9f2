#include "Analysis/CallSummary.h"

#include "Analysis/PointsTo.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

template <typename T>
static void addMissing(SmallVectorImpl<T> &into, ArrayRef<T> items) {
  for (const T &item : items)
    if (!llvm::is_contained(into, item))
      into.push_back(item);
}

void CallSummary::assumeAnyAccess() {
  for (Argument &argument : arguments)
    argument.reads = argument.writes = true;
  unnamed = {.reads = true, .writes = true, .synchronizes = true};
}

bool CallSummary::join(const CallSummary &other) {
  CallSummary before = *this;
  for (auto [mine, theirs] : llvm::zip(arguments, other.arguments)) {
    mine.reads |= theirs.reads;
    mine.writes |= theirs.writes;
    mine.exposed |= theirs.exposed;
    mine.escapes |= theirs.escapes;
    mine.freed |= theirs.freed;
    mine.addressReturned |= theirs.addressReturned;
    mine.takesEntries |= theirs.takesEntries;
    mine.reachesFree |= theirs.reachesFree;
    mine.mayReachFree |= theirs.mayReachFree;
    mine.givenOut |= theirs.givenOut;
    mine.usedUnseen |= theirs.usedUnseen;
    addMissing<ReturnedSignals>(mine.tasks, theirs.tasks);
  }
  for (auto [mine, theirs] : llvm::zip(results, other.results)) {
    mine.fresh |= theirs.fresh;
    mine.unknown |= theirs.unknown;
    mine.hasOffsetBase |= theirs.hasOffsetBase;
    mine.givenOut |= theirs.givenOut;
    mine.inUse |= theirs.inUse;
    addMissing<unsigned>(mine.arguments, theirs.arguments);
    addMissing<unsigned>(mine.earlierResults, theirs.earlierResults);
    addMissing<memref::GlobalOp>(mine.globals, theirs.globals);
  }
  unnamed |= other.unnamed;
  allocates |= other.allocates;
  return *this != before;
}

//===- Summing up a function ----------------------------------------------===//

static void summarizeArguments(const PointsTo &pointsTo, CallSummary &summary) {
  OriginSet freed = pointsTo.freedOrigins();
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
    if (origin.kind == Origin::Kind::Argument)
      summary.arguments[origin.argumentNumber()] = {
          .exposed = origin.isExposed(),
          .escapes = origin.escapesAt != nullptr,
          .freed = origin.freedByCall != nullptr || freed.test(index),
          .addressReturned = origin.addressReturned,
          .takesEntries = mayTakeEntries(index, pointsTo, freed),
          .reachesFree = origin.escape == Origin::Escape::Free,
          .mayReachFree = origin.mayBeFreedAt != nullptr,
          .givenOut = origin.givenOutAt != nullptr,
          .usedUnseen = origin.usedUnseenAt != nullptr,
          .tasks = origin.tasks};
}

static void summarizeReturn(Operation *exit, const PointsTo &pointsTo,
                            CallSummary &summary) {
  // The earlier results that each owned origin may be.
  DenseMap<unsigned, SmallVector<unsigned>> returnedAs;
  for (auto [use, may] : llvm::zip(exit->getOpOperands(), summary.results)) {
    if (!isMemRef(use.get()))
      continue;
    may.hasOffsetBase |= pointsTo.hasOffsetBase(use.get());
    for (unsigned index : pointsTo.originsOf(use.get())) {
      const Origin &origin = pointsTo.origins()[index];
      if (origin.kind == Origin::Kind::Argument) {
        addMissing<unsigned>(may.arguments, origin.argumentNumber());
        continue;
      }
      may.givenOut |= origin.givenOutAt != nullptr;
      may.inUse |= !origin.tasks.empty();
      if (origin.kind == Origin::Kind::Global) {
        addMissing<memref::GlobalOp>(may.globals, origin.global);
      } else if (origin.isOwned() && !origin.escapesAt) {
        may.fresh = true;
        addMissing<unsigned>(may.earlierResults, returnedAs[index]);
        returnedAs[index].push_back(use.getOperandNumber());
      } else {
        may.unknown = true;
      }
    }
  }
}

static void summarizeAccesses(const PointsTo &pointsTo, CallSummary &summary) {
  const FlowGraph &graph = pointsTo.flowGraph();
  OriginUnion read(pointsTo), written(pointsTo), exposed(pointsTo);
  auto note = [&](Value memref, bool reads, bool writes, bool exposes) {
    if (reads)
      read.add(memref);
    if (writes)
      written.add(memref);
    if (exposes)
      exposed.add(memref);
  };
  for (Operation *op : graph.ops()) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      const CallSummary &callee = pointsTo.summaryOf(call);
      summary.unnamed |= callee.unnamed;
      summary.allocates |= callee.allocates;
      for (auto [operand, may] :
           llvm::zip(call.getArgOperands(), callee.arguments))
        if (isMemRef(operand))
          note(operand, may.reads, may.writes,
               may.exposed || isa<func::CallIndirectOp>(op));
      continue;
    }
    summary.unnamed |= unnamedEffectsOf(op);
    for (OpOperand &use : op->getOpOperands()) {
      if (!isMemRef(use.get()))
        continue;
      OperandAccess access = describeAccess(use, graph);
      bool leavesRegion =
          access.touchesBytes() && endsBlock(op) && !graph.isReturn(op);
      note(use.get(), access.reads, access.writes,
           access.stores || leavesRegion);
    }
  }

  OriginSet freed = pointsTo.freedOrigins();
  for (auto [index, origin] : llvm::enumerate(pointsTo.origins())) {
    if (origin.kind == Origin::Kind::Argument) {
      CallSummary::Argument &may = summary.arguments[origin.argumentNumber()];
      may.reads = read.test(index);
      may.writes = written.test(index);
      may.exposed |= exposed.test(index);
    } else if (!origin.global && origin.kind != Origin::Kind::Unknown) {
      summary.allocates = true;
    } else if (!origin.isConstant()) {
      bool isAnyAccess = origin.escapesAt || exposed.test(index) ||
                         origin.freedByCall || freed.test(index);
      summary.unnamed.reads |= isAnyAccess || read.test(index);
      summary.unnamed.writes |= isAnyAccess || written.test(index);
    }
  }
}

CallSummary berth::summarize(const PointsTo &pointsTo, bool findsAccesses) {
  const FlowGraph &graph = pointsTo.flowGraph();
  FunctionOpInterface function = graph.function();
  CallSummary summary(function.getNumArguments(), function.getNumResults());
  summarizeArguments(pointsTo, summary);
  for (Block &block : function.getFunctionBody())
    if (!block.empty() && graph.isReturn(&block.back()))
      summarizeReturn(&block.back(), pointsTo, summary);
  if (findsAccesses) {
    summarizeAccesses(pointsTo, summary);
  } else {
    summary.assumeAnyAccess();
    summary.allocates = true;
  }
  return summary;
}

//===- Printing -----------------------------------------------------------===//

/// Returns the words whose flags are set.
static SmallVector<std::string>
wordsFor(ArrayRef<std::pair<bool, const char *>> flags) {
  SmallVector<std::string> words;
  for (auto [isSet, word] : flags)
    if (isSet)
      words.push_back(word);
  return words;
}

void CallSummary::print(raw_ostream &os) const {
  auto printLine = [&](const Twine &subject, ArrayRef<std::string> words) {
    if (!words.empty())
      os << "    " << subject << ": " << llvm::join(words, ", ") << "\n";
  };
  for (auto [number, may] : llvm::enumerate(arguments))
    printLine("argument " + Twine(number),
              wordsFor({{may.reads, "read"},
                        {may.writes, "written"},
                        {may.exposed, "exposed"},
                        {may.escapes, "escapes"},
                        {may.freed, "freed"},
                        {may.addressReturned, "address returned"},
                        {may.reachesFree || may.mayReachFree, "reaches free"},
                        {may.givenOut, "given to external code"},
                        {!may.tasks.empty(), "left to a task"}}));
  for (auto [number, may] : llvm::enumerate(results)) {
    SmallVector<std::string> words =
        wordsFor({{may.fresh, "fresh"},
                  {may.unknown, "unknown"},
                  {may.hasOffsetBase, "offset base pointer"},
                  {may.givenOut, "given to external code"},
                  {may.inUse, "left to a task"}});
    for (unsigned argument : may.arguments)
      words.push_back("argument " + std::to_string(argument));
    for (unsigned result : may.earlierResults)
      words.push_back("result " + std::to_string(result));
    for (memref::GlobalOp global : may.globals)
      words.push_back("@" + global.getName().str());
    printLine("result " + Twine(number), words);
  }
  printLine("besides", wordsFor({{unnamed.reads, "reads other memory"},
                                 {unnamed.writes, "writes other memory"},
                                 {unnamed.synchronizes, "may synchronize"},
                                 {allocates, "allocates"}}));
}
