#include "Report/Report.h"
#include "Report/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace berth;
using llvm::formatv;

constexpr size_t maxListedAtPeak = 8;

namespace {
/// The sizes of some buffers, added up.
struct Total {
  void add(const PlannedBuffer &buffer) {
    ++count;
    bytes = llvm::SaturatingAdd<uint64_t>(bytes, buffer.bytes.value_or(0));
    dynamic += !buffer.bytes;
  }
  std::string size() const {
    if (dynamic && dynamic == count)
      return "dynamic";
    return sizeText(std::min<uint64_t>(bytes, INT64_MAX)) +
           (dynamic ? "+" : "");
  }

  int64_t count = 0;
  int64_t dynamic = 0;
  uint64_t bytes = 0;
};
} // namespace

static void printRow(llvm::raw_ostream &out, llvm::StringRef label,
                     llvm::StringRef size, const llvm::Twine &remark) {
  out << formatv("  {0,-9}{1,11}  {2}\n", label, size, remark.str());
}

/// The arena of a callee stands for the buffers at the callee's own peak.
static std::vector<const PlannedBuffer *>
liveAtPeak(const Plan &plan, const FunctionPlan &root, mlir::Attribute space) {
  std::vector<const PlannedBuffer *> live;
  std::vector<const FunctionPlan *> work = {&root};
  for (size_t i = 0; i < work.size(); ++i) {
    const PlannedArena *arena = work[i]->arenaIn(space);
    for (const PlannedBuffer &buffer : work[i]->buffers) {
      if (!buffer.arena || &work[i]->arenas[*buffer.arena] != arena ||
          !buffer.isLiveAt(arena->peak))
        continue;
      const FunctionPlan *callee =
          buffer.frameOf.empty() ? nullptr : plan.find(buffer.frameOf);
      if (callee && callee->arenaIn(space) &&
          !llvm::is_contained(work, callee) &&
          callee->arenaIn(space)->symbolic == !buffer.bytes)
        work.push_back(callee);
      else
        live.push_back(&buffer);
    }
  }
  return live;
}

static void printPeak(std::vector<const PlannedBuffer *> live,
                      llvm::raw_ostream &out) {
  std::vector<std::pair<int64_t, size_t>> order;
  for (auto [index, buffer] : llvm::enumerate(live))
    order.emplace_back(-buffer->bytes.value_or(INT64_MAX), index);
  llvm::sort(order);
  std::vector<const PlannedBuffer *> unsorted = std::exchange(live, {});
  for (size_t index : llvm::make_second_range(order))
    live.push_back(unsorted[index]);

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
  Total rest;
  for (const PlannedBuffer *buffer : llvm::drop_begin(live, listed.size()))
    rest.add(*buffer);
  if (rest.count)
    printRow(out, "", rest.size(),
             "in " + countText(rest.count, "more buffer"));
}

static void printArena(const Plan &plan, const FunctionPlan &function,
                       const PlannedArena &arena, llvm::raw_ostream &out) {
  int64_t count = 0;
  for (const FunctionPlan *member : plan.treeOf(function))
    for (const PlannedBuffer &buffer : member->buffers)
      count += buffer.arena && buffer.frameOf.empty() &&
               member->arenas[*buffer.arena].memorySpace == arena.memorySpace;
  std::string quality = "equal to max load, so none is smaller";
  if (arena.bytes != arena.maxLoad)
    quality = formatv(
        "{0:P} above max load{1}",
        double(arena.bytes - arena.maxLoad) / double(arena.maxLoad),
        arena.proven ? ", and proven least" : "; a smaller one may exist");
  std::string space;
  if (arena.memorySpace)
    space = formatv(" in memory space {0}", arena.memorySpace);
  if (arena.provider != Provider::Heap)
    space += arena.provider == Provider::Global ? ", in a global"
                                                : ", from the caller";
  if (arena.symbolic) {
    printRow(out, "arena", "symbolic",
             "for " + countText(count, "buffer") + space +
                 ": sized on entry; --bound makes it a constant");
    printRow(out, "max load", "symbolic",
             "live at the peak, for typical sizes:");
  } else {
    printRow(out, "arena", sizeText(arena.bytes),
             countText(arena.bytes, "byte") + " for " +
                 countText(count, "buffer") + space + ": " + quality);
    printRow(out, "max load", sizeText(arena.maxLoad),
             arena.maxLoad ? "live at the peak:" : "nothing is live");
  }
  printPeak(liveAtPeak(plan, function, arena.memorySpace), out);
}

static void printDetail(const Plan &plan, const FunctionPlan &function,
                        llvm::raw_ostream &out) {
  Total all, results;
  llvm::MapVector<llvm::StringRef, Total> heap;
  for (const FunctionPlan *member : plan.treeOf(function)) {
    for (const PlannedBuffer &buffer : member->buffers) {
      if (buffer.frameOf.empty())
        all.add(buffer);
      if (buffer.isResult && member == &function)
        results.add(buffer);
      else if (buffer.placement == Placement::Heap)
        heap[buffer.reason].add(buffer);
    }
  }
  bool isEmpty =
      !all.count && function.arenas.empty() && !function.resultsAreArguments;
  out << "@" << printable(function.name) << (isEmpty ? ": no buffers\n" : "\n");
  if (all.count)
    printRow(out, "before", all.size(),
             "in " + countText(all.count, "allocation") +
                 ", one for each buffer");
  for (const PlannedArena &arena : function.arenas)
    printArena(plan, function, arena, out);
  if (results.count || function.resultsAreArguments)
    printRow(out, "results",
             function.resultBytes ? sizeText(*function.resultBytes) : "dynamic",
             function.resultsAreArguments ? "from the caller"
                                          : "for the caller to free");
  for (auto &[reason, total] : heap)
    printRow(out, "heap", total.size(),
             countText(total.count, "buffer") + ": " + reason);
}

static void printLine(const FunctionPlan &function, llvm::raw_ostream &out) {
  int64_t bytes = 0, onHeap = 0;
  bool symbolic = false;
  for (const PlannedArena &arena : function.arenas) {
    bytes += arena.bytes;
    symbolic |= arena.symbolic;
  }
  for (const PlannedBuffer &buffer : function.buffers)
    onHeap += buffer.placement == Placement::Heap;
  out << "@" << printable(function.name) << ": "
      << countText(function.buffers.size(), "buffer");
  if (!function.arenas.empty())
    out << (symbolic ? ", a symbolic arena"
                     : ", an arena of " + sizeText(bytes));
  if (onHeap)
    out << ", " << onHeap << " on the heap";
  out << "\n";
}

void berth::printSummary(const Plan &plan, const FunctionPlan *entry,
                         llvm::raw_ostream &out) {
  auto inDetail = [&](const FunctionPlan &function) {
    if (!entry)
      return function.isPublic;
    // An entry that only calls others says nothing of the program's memory.
    return &function == entry || (entry->buffers.empty() && function.isPublic &&
                                  !function.buffers.empty());
  };
  for (const FunctionPlan &function : plan.functions)
    if (inDetail(function))
      printDetail(plan, function, out);
  for (const FunctionPlan &function : plan.functions)
    if (!inDetail(function) && !function.buffers.empty())
      printLine(function, out);
}
