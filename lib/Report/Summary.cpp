// The summary that ends a compile: rows of a label, a size and a remark.

#include "CodeGen/Object/Object.h"
#include "Report/Locations.h"
#include "Report/Report.h"
#include "Support/Printable.h"
#include "Support/Quantities.h"
#include "Verify/Verify.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace berth;
using llvm::formatv;

constexpr size_t maxListedAtPeak = 8;
constexpr size_t maxListedSymbols = 12;

/// The size of `total`, with a "+" if it has dynamic parts too.
static std::string totalText(const SizeTotal &total) {
  if (total.dynamic && total.dynamic == total.count)
    return "dynamic";
  return sizeText(std::min<uint64_t>(total.bytes, INT64_MAX)) +
         (total.dynamic ? "+" : "");
}

static void printRow(llvm::raw_ostream &out, llvm::StringRef label,
                     llvm::StringRef size, const llvm::Twine &remark) {
  out << formatv("  {0,-9}{1,11}  {2}\n", label, size, remark.str());
}

/// Prints the largest buffers that are live at the peak of an arena.
static void printPeak(const FunctionPlan &function, unsigned index,
                      llvm::raw_ostream &out) {
  std::vector<const PlannedBuffer *> live;
  for (const PlannedBuffer &buffer : function.buffers)
    if (buffer.arena == index && buffer.isLiveAt(function.arenas[index].peak))
      live.push_back(&buffer);
  llvm::sort(live, [](const PlannedBuffer *a, const PlannedBuffer *b) {
    return std::pair(b->bytes.value_or(INT64_MAX), a) <
           std::pair(a->bytes.value_or(INT64_MAX), b);
  });

  auto listed = llvm::ArrayRef(live).take_front(maxListedAtPeak);
  auto typeOf = [](const PlannedBuffer *buffer) {
    return printable(formatv("{0}", buffer->type).str());
  };
  size_t nameWidth = 0, typeWidth = 0;
  for (const PlannedBuffer *buffer : listed) {
    nameWidth = std::max(nameWidth, printable(buffer->name).size());
    typeWidth = std::max(typeWidth, typeOf(buffer).size());
  }
  for (const PlannedBuffer *buffer : listed)
    out << formatv("{0,22}  ",
                   buffer->bytes ? sizeText(*buffer->bytes) : "dynamic")
        << llvm::left_justify(printable(buffer->name), nameWidth + 2)
        << llvm::left_justify(typeOf(buffer), typeWidth + 2)
        << printable(locationText(buffer->location)) << "\n";
  SizeTotal rest;
  for (const PlannedBuffer *buffer : llvm::drop_begin(live, listed.size()))
    rest.add(buffer->bytes);
  if (rest.count)
    printRow(out, "", totalText(rest),
             "in " + countText(rest.count, "more buffer"));
}

/// Says how close the size of `arena` is to the least.
static std::string qualityText(const PlannedArena &arena) {
  if (arena.bytes == arena.maxLoad)
    return "equal to max load, so none is smaller";
  if (!arena.maxLoad)
    return "for buffers that are never used";
  return formatv("{0:P} above max load{1}",
                 double(arena.bytes - arena.maxLoad) / double(arena.maxLoad),
                 arena.proven ? ", and proven least"
                              : "; a smaller one may exist");
}

/// Says where `arena` is and who provides it, if those are not the defaults.
static std::string whereText(const PlannedArena &arena) {
  std::string text;
  if (auto number =
          llvm::dyn_cast_if_present<mlir::IntegerAttr>(arena.memorySpace))
    text = formatv(" in memory space {0}", number.getValue());
  else if (arena.memorySpace)
    text = formatv(" in memory space {0}", arena.memorySpace);
  if (arena.provider != ArenaProvider::Heap)
    text += arena.provider == ArenaProvider::Global ? ", in a global"
                                                    : ", from the caller";
  return text;
}

static void printArena(const FunctionPlan &function, unsigned index,
                       llvm::raw_ostream &out) {
  const PlannedArena &arena = function.arenas[index];
  int64_t count = llvm::count_if(function.buffers, [&](const auto &buffer) {
    return buffer.arena == index;
  });
  if (!count && arena.provider != ArenaProvider::Caller)
    return printRow(out, "arena", sizeText(0), "none is needed");
  std::string contents = countText(count, "buffer") + whereText(arena);
  if (arena.symbolic) {
    printRow(out, "arena", "symbolic",
             "for " + contents +
                 ": sized on entry; --bound makes it a constant");
    printRow(out, "max load", "symbolic",
             "live at the peak, for typical sizes:");
  } else {
    printRow(out, "arena", sizeText(arena.bytes),
             countText(arena.bytes, "byte") + " for " + contents + ": " +
                 qualityText(arena));
    printRow(out, "max load", sizeText(arena.maxLoad),
             arena.maxLoad ? "live at the peak:" : "nothing is live");
  }
  printPeak(function, index, out);
}

static void printSavings(const RewriteSavings &savings,
                         llvm::raw_ostream &out) {
  if (savings.splitsBatch)
    printRow(out, "batch", "", "run one item at a time");
  if (savings.items.empty())
    return;
  printRow(out, "saved", sizeText(*savings.before - savings.after),
           "from a max load of " + sizeText(*savings.before) + ", by:");
  for (const auto &item : savings.items)
    printRow(out, "", sizeText(item.bytes), item.rewrite);
}

static void printWork(const RewriteSavings &savings, llvm::raw_ostream &out) {
  if (savings.isRewritten && savings.work.before > 0)
    printRow(out, "work",
             formatv("{0}{1:P1}", savings.work.ratio() < 0.9995 ? "-" : "+",
                     std::abs(savings.work.ratio() - 1))
                 .str(),
             formatv("added work; by estimate {0:F2} times the time",
                     savings.time.ratio()));
}

static void printReplays(const FunctionPlan &function, llvm::raw_ostream &out) {
  if (!function.checkpoints)
    return;
  std::string text =
      countText(function.checkpoints, "checkpoint") + " for each taped loop";
  if (function.forwardSteps)
    text +=
        "; " + countText(*function.forwardSteps, "forward step") + " in all";
  printRow(out, "replays", "", text);
}

static void printInDetail(const FunctionPlan &function,
                          llvm::raw_ostream &out) {
  SizeTotal all, results, reusingOutput;
  llvm::MapVector<llvm::StringRef, SizeTotal> heap;
  for (const PlannedBuffer &buffer : function.buffers) {
    all.add(buffer.bytes);
    if (buffer.isResult)
      results.add(buffer.bytes);
    else if (buffer.reusesOutput())
      reusingOutput.add(buffer.bytes);
    else if (buffer.placement == PlacementKind::Heap)
      heap[buffer.reason].add(buffer.bytes);
  }
  bool isEmpty =
      !all.count && function.arenas.empty() && !function.resultsAreArguments;
  out << "@" << printable(function.name) << (isEmpty ? ": no buffers\n" : "\n");
  if (function.savings.isRewritten)
    all = function.savings.allocationsBefore;
  if (all.count)
    printRow(out, "before", totalText(all),
             "in " + countText(all.count, "allocation") +
                 ", one for each buffer");
  printSavings(function.savings, out);
  printWork(function.savings, out);
  printReplays(function, out);
  for (unsigned index = 0; index < function.arenas.size(); ++index)
    printArena(function, index, out);
  if (results.count || function.resultsAreArguments)
    printRow(out, "results",
             function.resultBytes ? sizeText(*function.resultBytes) : "dynamic",
             llvm::Twine(function.resultsAreArguments
                             ? "from the caller"
                             : "for the caller to free") +
                 (reusingOutput.count
                      ? "; until written, room for " +
                            countText(reusingOutput.count, "other buffer")
                      : ""));
  for (auto &[reason, total] : heap)
    printRow(out, "heap", totalText(total),
             countText(total.count, "buffer") + ": " + reason);
}

static void printBriefly(const FunctionPlan &function, llvm::raw_ostream &out) {
  int64_t bytes = 0, onHeap = 0;
  bool symbolic = false;
  for (const PlannedArena &arena : function.arenas) {
    bytes += arena.bytes;
    symbolic |= arena.symbolic;
  }
  for (const PlannedBuffer &buffer : function.buffers)
    onHeap += buffer.placement == PlacementKind::Heap;
  out << "@" << printable(function.name) << ": "
      << countText(function.buffers.size(), "buffer");
  if (!function.arenas.empty())
    out << (symbolic ? ", a symbolic arena"
                     : ", an arena of " + sizeText(bytes));
  if (onHeap)
    out << ", " << onHeap << " on the heap";
  out << "\n";
  printSavings(function.savings, out);
}

void berth::printSummary(const Plan &plan, const FunctionPlan *entry,
                         llvm::raw_ostream &out) {
  auto inDetail = [&](const FunctionPlan &function) {
    return entry ? &function == entry : function.isPublic;
  };
  for (const FunctionPlan &function : plan.functions)
    if (inDetail(function))
      printInDetail(plan.withCallees(function), out);
  for (const FunctionPlan &function : plan.functions)
    if (!inDetail(function) && !function.buffers.empty())
      printBriefly(function, out);
}

void berth::printObjectSummary(const Object &object, llvm::raw_ostream &out) {
  out << "the object\n";
  printRow(out, "code", sizeText(object.codeBytes), "read-only");
  printRow(out, "weights", sizeText(object.constantBytes), "read-only");
  if (object.variableBytes)
    printRow(out, "globals", sizeText(object.variableBytes),
             "static arenas among them");
  if (object.stackBytes)
    printRow(out, "stack", sizeText(*object.stackBytes),
             "at most, and what the functions that it needs take");
  else
    printRow(out, "stack", "unbounded",
             "it recurses, calls through a pointer, or has a dynamic alloca");
  auto listed = llvm::ArrayRef(object.needs).take_front(maxListedSymbols);
  out << "  needs "
      << (listed.empty() ? "no other symbol"
                         : printable(llvm::join(listed, ", ")));
  if (listed.size() < object.needs.size())
    out << " and " << object.needs.size() - listed.size() << " more";
  out << "\n";
}

void berth::printVerdict(const VerifyResult &verdict, llvm::raw_ostream &out) {
  out << "checked " << countText(verdict.buffers, "buffer") << ": ";
  if (verdict.faults)
    out << countText(verdict.faults, "fault");
  else if (verdict.unproven)
    out << "no fault found";
  else
    out << "none overlaps another, is out of bounds or misaligned, leaks or is "
           "freed twice";
  if (verdict.unproven)
    out << "; " << verdict.unproven << " unproven, as 'berth verify' lists";
  out << "\n";
}

void berth::printTraffic(const ScratchpadTraffic &traffic,
                         llvm::raw_ostream &out) {
  out << llvm::formatv("{0,-10} {1,11} in {2}\n", "moved",
                       sizeText(traffic.bytes),
                       countText(traffic.transfers, "transfer"));
  for (const auto &[name, accesses] : traffic.accesses)
    // Rounded down, so that 100% means all.
    out << llvm::formatv(
        "{0,-10} {1,10:F1}% of {2:N} array {3} in '{4}'\n", "scratchpad",
        std::floor(1000.0 * accesses.hits / accesses.all) / 10, accesses.all,
        accesses.all == 1 ? "access" : "accesses", printable(name));
}
