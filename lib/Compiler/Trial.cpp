#include "Compiler/Trial.h"

#include "Compiler/Budget.h"
#include "llvm/Support/FormatVariadic.h"

using namespace berth;

void SearchSettings::print(llvm::raw_ostream &out) const {
  out << "{";
  if (checkpoints)
    out << "checkpoints=" << checkpoints << " ";
  if (shrink)
    out << "slowdown=" << SlowdownOption(shrink->slowdown).text();
  else
    out << "unshrunk";
  if (shrink && shrink->targetLoad)
    out << " target-load=" << *shrink->targetLoad;
  if (stagingCapacity)
    out << " scratchpad=" << *stagingCapacity;
  out << "}";
}

void SearchTrial::print(llvm::raw_ostream &out) const {
  out << settings << ": ";
  if (hasFailed) {
    out << "fails";
    return;
  }
  if (isBounded(entry))
    out << "arena " << arenaBytes(entry);
  else
    out << "arena unbounded";
  if (settings.shrink)
    out << llvm::formatv(", max load {0}, time {1:f2}", shrunk.load,
                         entry.savings.time.ratio());
  if (shortfall)
    out << ", no nest is staged";
}
