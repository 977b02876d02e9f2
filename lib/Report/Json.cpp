// The format is described in docs/json.md. Fields may be added, never changed.

#include "llvm/Support/JSON.h"
#include "Report/Report.h"
#include "Report/Text.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace berth;
namespace json = llvm::json;

constexpr int formatVersion = 1;

static std::string text(llvm::StringRef raw) {
  return json::isUTF8(raw) ? raw.str() : json::fixUTF8(raw);
}

static json::Value spaceOf(mlir::Attribute space) {
  if (!space)
    return 0;
  if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(space))
    return int64_t(number.getValue().getLimitedValue(INT64_MAX));
  return text(llvm::formatv("{0}", space).str());
}

static void printBuffer(const PlannedBuffer &buffer, json::OStream &out) {
  out.attribute("name", text(buffer.name));
  out.attribute("location", text(locationText(buffer.location)));
  out.attribute("type", text(llvm::formatv("{0}", buffer.type).str()));
  out.attribute("bytes", buffer.bytes);
  out.attribute("alignment", buffer.alignment);
  out.attribute(
      "memory_space",
      spaceOf(mlir::cast<mlir::BaseMemRefType>(buffer.type).getMemorySpace()));
  out.attribute("offset", buffer.offset);
  out.attributeBegin("lifetime");
  out.rawValue([&](llvm::raw_ostream &raw) {
    llvm::ListSeparator comma;
    raw << "[";
    for (Interval interval : buffer.lifetime)
      raw << comma << "[" << interval.begin << ", " << interval.end << "]";
    raw << "]";
  });
  out.attributeEnd();
  out.attribute("placement", nameOf(buffer.placement));
  out.attribute("reason", buffer.reason);
  if (buffer.inResult) {
    out.attribute("in_result", buffer.inResult->result);
    out.attribute("offset_in_result", buffer.inResult->offset);
  }
  if (!buffer.frameOf.empty())
    out.attribute("arena_of", text(buffer.frameOf));
}

static json::Value unlessSymbolic(const PlannedArena &arena, int64_t bytes) {
  return arena.symbolic ? nullptr : json::Value(bytes);
}

static void printContents(const FunctionPlan &function, json::OStream &out) {
  out.attributeArray("arenas", [&] {
    for (const PlannedArena &arena : function.arenas)
      out.object([&] {
        out.attribute("memory_space", spaceOf(arena.memorySpace));
        out.attribute("bytes", unlessSymbolic(arena, arena.bytes));
        out.attribute("alignment", arena.alignment);
        out.attribute("max_load_bytes", unlessSymbolic(arena, arena.maxLoad));
        out.attribute("proven", arena.proven);
      });
  });
  out.attributeArray("buffers", [&] {
    for (const PlannedBuffer &buffer : function.buffers)
      out.object([&] { printBuffer(buffer, out); });
  });
}

void berth::printJson(const Plan &plan, const FunctionPlan &function,
                      const Traffic *traffic, llvm::raw_ostream &stream) {
  FunctionPlan entry = plan.withCallees(function);
  PlannedArena none;
  auto arenaIn = [&](int64_t space) -> const PlannedArena & {
    for (const PlannedArena &arena : entry.arenas)
      if (spaceOf(arena.memorySpace) == space)
        return arena;
    return none;
  };

  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("format", formatVersion);
    out.attribute("entry", text(entry.name));
    const PlannedArena &main = arenaIn(0), &scratchpad = arenaIn(1);
    out.attribute("arena_bytes", unlessSymbolic(main, main.bytes));
    out.attribute("max_load_bytes", unlessSymbolic(main, main.maxLoad));
    out.attribute("proven", main.proven);
    out.attribute("result_bytes", entry.resultBytes);
    if (entry.savedByResults)
      out.attribute("saved_by_results_bytes", entry.savedByResults);
    out.attribute("scratchpad_bytes",
                  unlessSymbolic(scratchpad, scratchpad.bytes));
    if (traffic) {
      out.attribute("dma_bytes", traffic->bytes);
      out.attributeObject("scratchpad_hit_share", [&] {
        for (const auto &[name, accesses] : traffic->accesses)
          out.attribute(text(name), accesses.hitShare());
      });
    }
    if (entry.checkpoints) {
      out.attribute("checkpoints", entry.checkpoints);
      out.attribute("forward_steps", entry.forwardSteps);
    }
    out.attributeBegin("added_work");
    out.rawValue(
        llvm::formatv("{0:F4}",
                      std::round(entry.savings.work.ratio() * 1e4) / 1e4 - 1)
            .str());
    out.attributeEnd();
    out.attributeObject("saved_bytes", [&] {
      for (const Savings::Item &item : entry.savings.items)
        out.attribute(llvm::join(llvm::split(item.rewrite, ' '), "_"),
                      item.bytes);
    });
    printContents(entry, out);
    out.attributeArray("functions", [&] {
      for (const FunctionPlan &other : plan.functions)
        if (&other != &function && !other.buffers.empty())
          out.object([&] {
            out.attribute("name", text(other.name));
            printContents(other, out);
          });
    });
  });
  stream << "\n";
}
