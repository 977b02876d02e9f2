// The format is described in docs/json.md. Fields may be added, never changed.

#include "llvm/Support/JSON.h"
#include "Builders/MemRefTypes.h"
#include "Report/Locations.h"
#include "Report/Report.h"
#include "Support/JsonWriter.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <ostream>

using namespace berth;

constexpr int formatVersion = 1;

/// A name from the program, with U+FFFD for each byte that is not UTF-8.
static std::string asUtf8(llvm::StringRef name) {
  return llvm::json::isUTF8(name) ? name.str() : llvm::json::fixUTF8(name);
}

/// The number of a memory space, or none if it is another kind of attribute.
static std::optional<int64_t> spaceNumberOf(mlir::Attribute space) {
  if (!space)
    return 0;
  if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(space))
    return number.getValue().getLimitedValue(INT64_MAX);
  return std::nullopt;
}

static void writeSpace(mlir::Attribute space, JsonWriter &json) {
  json.key("memory_space");
  if (std::optional<int64_t> number = spaceNumberOf(space))
    json.value(*number);
  else
    json.value(llvm::formatv("{0}", space).str());
}

static void writeBuffer(const PlannedBuffer &buffer, JsonWriter &json) {
  json.key("name").value(asUtf8(buffer.name));
  json.key("location").value(asUtf8(locationText(buffer.location)));
  json.key("type").value(llvm::formatv("{0}", buffer.type).str());
  json.key("bytes").value(buffer.bytes);
  json.key("alignment").value(buffer.alignment);
  writeSpace(mlir::cast<mlir::BaseMemRefType>(buffer.type).getMemorySpace(),
             json);
  json.key("offset").value(buffer.offset);
  json.key("lifetime").array(JsonLayout::OneLine, [&] {
    for (Interval interval : buffer.lifetime)
      json.array(JsonLayout::OneLine, [&] {
        json.value(interval.begin);
        json.value(interval.end);
      });
  });
  json.key("placement").value(nameOf(buffer.placement));
  json.key("reason").value(buffer.reason);
  if (buffer.inResult) {
    json.key("in_result").value(buffer.inResult->result);
    json.key("offset_in_result").value(buffer.inResult->offset);
  }
  if (!buffer.workspaceOf.empty())
    json.key("arena_of").value(asUtf8(buffer.workspaceOf));
}

/// A figure of `arena`, or none if it is only known on entry.
static std::optional<int64_t> unlessSymbolic(const PlannedArena &arena,
                                             int64_t bytes) {
  return arena.symbolic ? std::nullopt : std::optional(bytes);
}

static void writeArenasAndBuffers(const FunctionPlan &function,
                                  JsonWriter &json) {
  json.key("arenas").array(JsonLayout::Lines, [&] {
    for (const PlannedArena &arena : function.arenas)
      json.object(JsonLayout::Lines, [&] {
        writeSpace(arena.memorySpace, json);
        json.key("bytes").value(unlessSymbolic(arena, arena.bytes));
        json.key("alignment").value(arena.alignment);
        json.key("max_load_bytes").value(unlessSymbolic(arena, arena.maxLoad));
        json.key("proven").value(arena.proven);
      });
  });
  json.key("buffers").array(JsonLayout::Lines, [&] {
    for (const PlannedBuffer &buffer : function.buffers)
      json.object(JsonLayout::Lines, [&] { writeBuffer(buffer, json); });
  });
}

/// The arena of `function` in a numbered memory space, or else an empty one.
static PlannedArena arenaInSpace(const FunctionPlan &function, int64_t space) {
  for (const PlannedArena &arena : function.arenas)
    if (spaceNumberOf(arena.memorySpace) == space)
      return arena;
  return {};
}

static void writeMemoryFigures(const FunctionPlan &entry, JsonWriter &json) {
  PlannedArena main = arenaInSpace(entry, 0);
  PlannedArena scratchpad = arenaInSpace(entry, scratchpadSpaceNumber);
  json.key("arena_bytes").value(unlessSymbolic(main, main.bytes));
  json.key("max_load_bytes").value(unlessSymbolic(main, main.maxLoad));
  json.key("proven").value(main.proven);
  json.key("result_bytes").value(entry.resultBytes);
  if (entry.savedByResults)
    json.key("saved_by_results_bytes").value(entry.savedByResults);
  json.key("scratchpad_bytes")
      .value(unlessSymbolic(scratchpad, scratchpad.bytes));
}

static void writeTraffic(const ScratchpadTraffic &traffic, JsonWriter &json) {
  json.key("dma_bytes").value(traffic.bytes);
  json.key("scratchpad_hit_share").object(JsonLayout::Lines, [&] {
    for (const auto &[name, accesses] : traffic.accesses)
      json.key(asUtf8(name)).value(accesses.hitShare());
  });
}

static void writeRewrites(const FunctionPlan &entry, JsonWriter &json) {
  if (entry.checkpoints) {
    json.key("checkpoints").value(entry.checkpoints);
    json.key("forward_steps").value(entry.forwardSteps);
  }
  // The ratio is rounded first, so that one just below 1 gives no "-0.0000".
  double ratio = std::round(entry.savings.work.ratio() * 1e4) / 1e4;
  json.key("added_work").fixed(ratio - 1, 4);
  json.key("saved_bytes").object(JsonLayout::Lines, [&] {
    for (const auto &item : entry.savings.items)
      json.key(llvm::join(llvm::split(item.rewrite, ' '), "_"))
          .value(item.bytes);
  });
}

void berth::writePlanJson(const Plan &plan, const FunctionPlan &entry,
                          const std::optional<ScratchpadTraffic> &traffic,
                          std::ostream &out) {
  FunctionPlan whole = plan.withCallees(entry);
  JsonWriter json(out);
  json.object(JsonLayout::Lines, [&] {
    json.key("format").value(formatVersion);
    json.key("entry").value(asUtf8(whole.name));
    writeMemoryFigures(whole, json);
    if (traffic)
      writeTraffic(*traffic, json);
    writeRewrites(whole, json);
    writeArenasAndBuffers(whole, json);
    json.key("functions").array(JsonLayout::Lines, [&] {
      for (const FunctionPlan &other : plan.functions)
        if (&other != &entry && !other.buffers.empty())
          json.object(JsonLayout::Lines, [&] {
            json.key("name").value(asUtf8(other.name));
            writeArenasAndBuffers(other, json);
          });
    });
  });
  out << '\n';
}
