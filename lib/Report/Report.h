// A plan, for people and for programs: as the summary of a compile, as JSON, as
// CSV and as a web page.

#ifndef BERTH_REPORT_REPORT_H
#define BERTH_REPORT_REPORT_H

#include "Plan/Plan.h"
#include "Plan/Traffic.h"
#include "berth/Options.h"

#include <iosfwd>

namespace berth {

struct Object;
struct VerifyResult;

/// Prints `entry` in detail and the other functions in a line each. With a null
/// `entry`, it prints each public function in detail.
void printSummary(const Plan &plan, const FunctionPlan *entry,
                  llvm::raw_ostream &out);

/// Prints the sizes of an object, and the symbols that it needs.
void printObjectSummary(const Object &object, llvm::raw_ostream &out);

/// Prints what the verifier found, in one line.
void printVerdict(const VerifyResult &verdict, llvm::raw_ostream &out);

/// Prints the bytes that a run's transfers moved, and the share of each
/// function's accesses that hit the scratchpad.
void printTraffic(const ScratchpadTraffic &traffic, llvm::raw_ostream &out);

/// Writes the JSON of docs/json.md.
void writePlanJson(const Plan &plan, const FunctionPlan &entry,
                   const std::optional<ScratchpadTraffic> &traffic,
                   std::ostream &out);

/// Writes the web page of docs/report.md. `source` is the name of the program's
/// file.
void writePlanHtml(const Plan &plan, const FunctionPlan &entry,
                   llvm::StringRef source, const CompileOptions &options,
                   std::ostream &out);

/// Writes the packing problem of the arena in the default memory space, for
/// `berth solve`. That arena must not be symbolic.
void writePlanCsv(const Plan &plan, const FunctionPlan &entry,
                  std::ostream &out);

/// Writes a row for each trade of memory for work.
void writeCurveCsv(llvm::ArrayRef<CurvePoint> curve, std::ostream &out);

} // namespace berth

#endif // BERTH_REPORT_REPORT_H
