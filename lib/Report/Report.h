// The plan, for people and for programs.

#ifndef BERTH_REPORT_REPORT_H
#define BERTH_REPORT_REPORT_H

#include "Plan/Plan.h"
#include "Plan/Traffic.h"
#include "berth/Options.h"

namespace berth {

/// Gives `entry` in detail and the other functions in a line each. Without an
/// entry, it gives each public function in detail.
void printSummary(const Plan &plan, const FunctionPlan *entry,
                  llvm::raw_ostream &out);

/// The bytes moved, and the share of hits in each function.
void printTraffic(const Traffic &traffic, llvm::raw_ostream &out);

/// `traffic` may be null.
void printJson(const Plan &plan, const FunctionPlan &entry,
               const Traffic *traffic, llvm::raw_ostream &out);

/// One web page. `source` is the name of the program's file.
void printHtml(const Plan &plan, const FunctionPlan &entry,
               llvm::StringRef source, const CompileOptions &options,
               llvm::raw_ostream &out);

/// The packing problem of an arena that is not symbolic, for `berth solve`.
void printCsv(const FunctionPlan &function, const PlannedArena *arena,
              llvm::raw_ostream &out);

void printCurve(llvm::ArrayRef<CurvePoint> curve, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_REPORT_REPORT_H
