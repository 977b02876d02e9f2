#include "Csv/Csv.h"
#include "Report/Report.h"
#include "Support/Quantities.h"

#include <ostream>

void berth::writePlanCsv(const Plan &plan, const FunctionPlan &entry,
                         std::ostream &out) {
  FunctionPlan function = plan.withCallees(entry);
  const PlannedArena *arena = function.arenaIn({});
  assert(!(arena && arena->symbolic) && "a symbolic arena has no one problem");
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
  solver::writeCsv(problem, ids, {}, out);
}

void berth::writeCurveCsv(llvm::ArrayRef<CurvePoint> curve, std::ostream &out) {
  out << "arena_bytes,work,estimated_time\n";
  for (const CurvePoint &point : curve)
    out << std::to_string(point.arenaBytes) << ',' << fixedText(point.work, 4)
        << ',' << fixedText(point.time, 4) << '\n';
}
