// Sorts a plan's buffers into the maps of a page, and words its figures.

#include "Builders/MemRefTypes.h"
#include "Report/Locations.h"
#include "Report/Page/Page.h"
#include "Report/Report.h"
#include "Support/Quantities.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace berth;
using llvm::formatv;

/// The number of a memory space, or else its attribute.
static std::string spaceText(mlir::Attribute space) {
  if (auto number = llvm::dyn_cast_if_present<mlir::IntegerAttr>(space))
    return formatv("{0}", number.getValue());
  return space ? formatv("{0}", space).str() : "0";
}

static std::string nameInSpace(llvm::StringRef noun, mlir::Attribute space) {
  return space ? formatv("{0} in space {1}", noun, spaceText(space)).str()
               : noun.str();
}

/// The limit that the options put on a memory space, if any.
static std::optional<page::MemoryLimit> limitOf(mlir::Attribute space,
                                                const CompileOptions &options) {
  if (!space && options.budget)
    return page::MemoryLimit{"Budget", *options.budget};
  if (spaceText(space) == std::to_string(scratchpadSpaceNumber) &&
      options.scratchpad)
    return page::MemoryLimit{"Scratchpad", *options.scratchpad};
  return std::nullopt;
}

/// The map of an arena, still empty.
static page::MemoryMap mapOf(const PlannedArena &arena,
                             const CompileOptions &options) {
  page::MemoryMap map;
  map.name = nameInSpace("Arena", arena.memorySpace);
  map.hasAddresses = !arena.symbolic;
  map.limit = limitOf(arena.memorySpace, options);
  map.caption = "Buffers that are live at one time share no address.";
  if (arena.symbolic) {
    map.caption = "Offsets are computed on entry, so rows stand in for them, "
                  "and the peak is for typical sizes. --bound makes them "
                  "constants.";
    map.peak = arena.peak;
  }
  return map;
}

/// The map, still empty, for a buffer that is in no arena.
static page::MemoryMap mapOf(const PlannedBuffer &buffer) {
  mlir::Attribute space =
      mlir::cast<mlir::BaseMemRefType>(buffer.type).getMemorySpace();
  page::MemoryMap map;
  if (buffer.inResult) {
    map.name = formatv("Result {0}", buffer.inResult->result);
    map.caption = "Until this result is first written, it is room for other "
                  "buffers.";
    map.hasAddresses = true;
  } else if (buffer.isResult) {
    map.name = nameInSpace("Results", space);
    map.caption = "Each is an allocation of its own, so rows stand in for "
                  "addresses.";
  } else {
    map.name = nameInSpace("Heap", space);
    map.caption = "The allocator chooses their addresses, so rows stand in "
                  "for those.";
  }
  return map;
}

static page::DrawnBuffer drawBuffer(const PlannedBuffer &buffer) {
  page::DrawnBuffer drawn;
  drawn.name = buffer.name;
  drawn.type = formatv("{0}", buffer.type);
  drawn.location = locationText(buffer.location);
  drawn.placement = nameOf(buffer.placement);
  drawn.reason = buffer.reason;
  drawn.bytes = buffer.bytes;
  drawn.offset = buffer.inResult ? buffer.inResult->offset : buffer.offset;
  if (buffer.arena && buffer.bytes)
    drawn.padding =
        llvm::alignTo(*buffer.bytes, buffer.alignment) - *buffer.bytes;
  for (Interval interval : buffer.lifetime)
    drawn.lifetime.push_back({interval.begin, interval.end});
  return drawn;
}

/// The maps of `function`: the arenas first, then the results, then the heap.
static std::vector<page::MemoryMap> drawMaps(const FunctionPlan &function,
                                             const CompileOptions &options) {
  std::vector<page::MemoryMap> maps;
  maps.reserve(function.arenas.size());
  for (const PlannedArena &arena : function.arenas)
    maps.push_back(mapOf(arena, options));
  std::map<std::pair<bool, std::string>, page::MemoryMap> others;
  auto mapFor = [&](const PlannedBuffer &buffer) -> page::MemoryMap & {
    if (buffer.arena)
      return maps[*buffer.arena];
    page::MemoryMap map = mapOf(buffer);
    bool onHeap = !buffer.inResult && !buffer.isResult;
    return others.try_emplace({onHeap, map.name}, map).first->second;
  };
  for (const PlannedBuffer &buffer : function.buffers) {
    page::MemoryMap &map = mapFor(buffer);
    const page::DrawnBuffer &drawn =
        map.buffers.emplace_back(drawBuffer(buffer));
    map.hasAddresses &= drawn.bytes && drawn.offset;
  }
  for (page::MemoryMap &map : llvm::make_second_range(others))
    maps.push_back(std::move(map));
  llvm::erase_if(
      maps, [](const page::MemoryMap &map) { return map.buffers.empty(); });
  return maps;
}

static page::KeyFigure describeTotal(llvm::StringRef label,
                                     const SizeTotal &total,
                                     llvm::StringRef noun) {
  std::string remark = "the sum of " + countText(total.count, noun);
  if (total.dynamic == total.count)
    return {label.str(), "dynamic", remark};
  if (total.dynamic)
    remark += formatv(", without the {0:N} of dynamic size", total.dynamic);
  return {label.str(), int64_t(std::min<uint64_t>(total.bytes, INT64_MAX)),
          remark};
}

static void describeArena(const PlannedArena &arena,
                          const CompileOptions &options,
                          std::vector<page::KeyFigure> &figures) {
  std::string name = nameInSpace("Arena", arena.memorySpace);
  if (arena.symbolic) {
    figures.push_back({name, "symbolic", "sized on entry"});
  } else {
    figures.push_back(
        {name, arena.bytes,
         arena.proven ? "proven the least" : "a smaller one may exist"});
    figures.push_back({nameInSpace("Max load", arena.memorySpace),
                       arena.maxLoad, "the most that is live at once"});
  }
  if (std::optional<page::MemoryLimit> limit =
          limitOf(arena.memorySpace, options))
    figures.push_back(page::describeLimit(
        *limit, arena.symbolic ? std::nullopt : std::optional(arena.bytes)));
}

static std::vector<page::KeyFigure>
describeMemory(const FunctionPlan &function, const CompileOptions &options) {
  std::vector<page::KeyFigure> figures;
  if (!function.arenaIn({})) {
    figures.push_back({"Arena", "none",
                       options.level == OptLevel::O0
                           ? "-O0 keeps each buffer on the heap"
                           : "no buffer needs one"});
    if (std::optional<page::MemoryLimit> budget = limitOf({}, options))
      figures.push_back(page::describeLimit(*budget, 0));
  }
  for (const PlannedArena &arena : function.arenas)
    describeArena(arena, options, figures);

  SizeTotal all, heap;
  bool hasResults = function.resultsAreArguments;
  for (const PlannedBuffer &buffer : function.buffers) {
    all.add(buffer.bytes);
    hasResults |= buffer.isResult;
    if (!buffer.isResult && !buffer.inResult && !buffer.arena)
      heap.add(buffer.bytes);
  }
  if (hasResults) {
    figures.push_back({"Results", "dynamic",
                       function.resultsAreArguments
                           ? "from the caller"
                           : "for the caller to free"});
    if (function.resultBytes)
      figures.back().value = *function.resultBytes;
  }
  if (heap.count)
    figures.push_back(describeTotal("Heap", heap, "buffer"));
  if (function.savings.isRewritten)
    all = function.savings.allocationsBefore;
  if (all.count && options.level != OptLevel::O0)
    figures.push_back(describeTotal("Before", all, "allocation"));
  return figures;
}

static void addSavings(const FunctionPlan &function, page::Page &page) {
  const RewriteSavings &savings = function.savings;
  if (savings.items.empty())
    return;
  page.savings.push_back(
      {"@" + function.name, *savings.before, savings.after, {}});
  for (const auto &item : savings.items)
    page.savings.back().items.push_back({item.rewrite, item.bytes});
}

static void addRemarks(const FunctionPlan &function, OptLevel level,
                       page::Page &page) {
  const RewriteSavings &savings = function.savings;
  if (page.savings.empty())
    page.remarks.emplace_back(level < OptLevel::O2
                                  ? "Rewrites start at -O2."
                                  : "No rewrite lowered the max load.");
  if (savings.splitsBatch)
    page.remarks.emplace_back("The batch is run one item at a time.");
  if (savings.isRewritten && savings.work.before > 0)
    page.remarks.push_back(formatv(
        "The program does {0:F2} times the work, in an estimated {1:F2} times "
        "the time.",
        savings.work.ratio(), savings.time.ratio()));
  if (function.savedByResults)
    page.remarks.push_back("Buffers that lie in results save another " +
                           sizeText(function.savedByResults) + " of arena.");
  if (function.checkpoints)
    page.remarks.push_back("Each taped loop is replayed from " +
                           countText(function.checkpoints, "checkpoint") + ".");
}

void berth::writePlanHtml(const Plan &plan, const FunctionPlan &entry,
                          llvm::StringRef source, const CompileOptions &options,
                          std::ostream &out) {
  FunctionPlan whole = plan.withCallees(entry);
  page::Page page;
  page.title = "@" + whole.name;
  page.subtitle =
      formatv("{0}, {1}", source, countText(whole.buffers.size(), "buffer"));
  if (whole.recursesWithBuffers)
    page.subtitle += "; each recursive call takes more";
  page.figures = describeMemory(whole, options);
  page.maps = drawMaps(whole, options);
  addSavings(entry, page);
  for (const FunctionPlan &other : plan.functions)
    if (&other != &entry)
      addSavings(other, page);
  addRemarks(whole, options.level, page);
  page::writePage(page, out);
}
