#include "Driver/Progress.h"

#include "Report/Text.h"
#include "llvm/Support/raw_ostream.h"

using namespace berth;
using std::chrono::seconds;

void Progress::operator()(int64_t load) {
  Clock::time_point now = Clock::now();
  if (now - last < seconds(llvm::errs().is_displayed() ? 1 : 5))
    return;
  last = now;
  llvm::errs() << "berth: searching for "
               << std::chrono::duration_cast<seconds>(now - start).count()
               << " s; max load " << sizeText(load) << " so far\n";
}
