#include "Compiler/Checkpoints.h"

#include "Compiler/Fit.h"
#include "Conversion/Bufferize/Bufferize.h"
#include "Conversion/Tapes/Tape.h"
#include "Placement/Place.h"

#include <thread>

using namespace mlir;
using namespace berth;

static LogicalResult lower(ModuleOp module, const CompileOptions &options,
                           int64_t checkpoints) {
  if (checkpoints)
    checkpoint(module, options, checkpoints);
  return lowerTapes(module, options);
}

static bool fits(ModuleOp module, const CompileOptions &options,
                 int64_t checkpoints) {
  ScopedDiagnosticHandler quiet(
      module.getContext(), [thread = std::this_thread::get_id()](Diagnostic &) {
        return success(thread == std::this_thread::get_id());
      });
  OwningOpRef<ModuleOp> copy = module.clone();
  Fitting unread;
  return succeeded(
             bufferize(*copy, options,
                       [&] { return lower(*copy, options, checkpoints); })) &&
         succeeded(fit(*copy, options, unread));
}

/// 0 keeps the tapes whole.
static int64_t chooseCheckpoints(ModuleOp module,
                                 const CompileOptions &options) {
  if (!options.budget || options.level == OptLevel::O0 ||
      fits(module, options, 0))
    return 0;
  int64_t most = mostCheckpoints(module, *options.budget);
  if (!most || !fits(module, options, 1)) {
    reportUnreplayable(module);
    return std::min<int64_t>(most, 1);
  }
  // A search by halves that starts near the top, where the answer mostly is.
  int64_t least = 1;
  for (int64_t drop = 1; least < most; drop *= 4) {
    int64_t next = std::max(most + 1 - drop, (least + most + 1) / 2);
    drop = std::min(drop, most);
    if (fits(module, options, next))
      least = next;
    else
      most = next - 1;
  }
  return least;
}

LogicalResult berth::lowerTapesToFit(ModuleOp module,
                                     const CompileOptions &options) {
  dropIdleCarries(module);
  if (failed(simplifyTapes(module, options)))
    return failure();
  return lower(module, options, chooseCheckpoints(module, options));
}
