#include "Csv/Csv.h"
#include "Report/Report.h"
#include "llvm/Support/FormatVariadic.h"

#include <sstream>

void berth::printCsv(const FunctionPlan &function, const PlannedArena *arena,
                     llvm::raw_ostream &out) {
  solver::Problem problem;
  std::vector<std::string> ids;
  for (const PlannedBuffer &buffer : function.buffers) {
    if (!buffer.arena || &function.arenas[*buffer.arena] != arena)
      continue;
    ids.push_back(buffer.name);
    solver::Buffer &item = problem.buffers.emplace_back();
    item.size = llvm::alignTo(buffer.bytes.value_or(0), buffer.alignment);
    item.alignment = buffer.alignment;
    for (Interval interval : buffer.lifetime)
      item.lifetime.push_back({interval.begin, interval.end});
  }
  std::ostringstream text;
  solver::writeCsv(problem, ids, {}, text);
  out << text.str();
}

void berth::printCurve(llvm::ArrayRef<CurvePoint> curve,
                       llvm::raw_ostream &out) {
  out << "arena_bytes,work,estimated_time\n";
  for (const CurvePoint &point : curve)
    out << llvm::formatv("{0},{1:F4},{2:F4}\n", point.arenaBytes, point.work,
                         point.time);
}
