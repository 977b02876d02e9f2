#include "Bufferize/Workarounds/Workarounds.h"

#include "Bufferize/Workarounds/Bitcasts.h"
#include "Bufferize/Workarounds/Calls.h"
#include "Bufferize/Workarounds/Conversions.h"
#include "Bufferize/Workarounds/DeadCode.h"
#include "Bufferize/Workarounds/Destinations.h"
#include "Bufferize/Workarounds/Elementwise.h"
#include "Bufferize/Workarounds/Empties.h"
#include "Bufferize/Workarounds/Exits.h"
#include "Bufferize/Workarounds/Floats.h"
#include "Bufferize/Workarounds/Gathers.h"
#include "Bufferize/Workarounds/Globals.h"
#include "Bufferize/Workarounds/Lanes.h"
#include "Bufferize/Workarounds/Loops.h"
#include "Bufferize/Workarounds/MLProgram.h"
#include "Bufferize/Workarounds/Packs.h"
#include "Bufferize/Workarounds/PartialWrites.h"
#include "Bufferize/Workarounds/Reallocs.h"
#include "Bufferize/Workarounds/Reductions.h"
#include "Bufferize/Workarounds/Resources.h"
#include "Bufferize/Workarounds/SharedOutputs.h"
#include "Bufferize/Workarounds/Softmax.h"
#include "Bufferize/Workarounds/Subviews.h"
#include "Bufferize/Workarounds/Switches.h"
#include "Bufferize/Workarounds/Tasks.h"
#include "Bufferize/Workarounds/Transfers.h"
#include "Bufferize/Workarounds/TypeCasts.h"
#include "Bufferize/Workarounds/Unranked.h"
#include "Bufferize/Workarounds/Vectors.h"
#include "Bufferize/Workarounds/Yields.h"

using namespace mlir;
using namespace berth;

LogicalResult berth::workAroundInput(ModuleOp module) {
  if (failed(inlineResources(module)) ||
      failed(convertMLProgramFunctions(module)))
    return failure();
  disambiguateSubviews(module);
  eraseDeadCode(module);
  serializeParallelReductions(module);
  expandReallocs(module);
  expandTensorSwitches(module);
  expandElementwise(module);
  expandBitcasts(module);
  expandGathers(module);
  replacePoison(module);
  raiseSoftmaxes(module);
  guardConversions(module);
  return success();
}

void berth::workAroundBufferization(ModuleOp module) {
  copyTensorsForTasks(module);
  decomposeSoftmaxes(module);
  expandPacks(module);
  replaceEmptyReshapes(module);
  relaxDestinations(module);
  guardPartialWrites(module);
  guardUnranked(module);
  guardSharedOutputs(module);
  bufferizeFunctionValues(module);
  normalizeExits(module);
  guardLoops(module);
  separateYields(module);
}

LogicalResult berth::workAroundLowering(ModuleOp module) {
  exportDeclaredGlobals(module);
  if (failed(replaceTypeCasts(module)))
    return failure();
  disambiguateSubviews(module);
  narrowSwitches(module);
  expandOddCopies(module);
  expandAtomics(module);
  simplifyVectorOps(module);
  emulateFloats(module);
  scalarizeVectorAccesses(module);
  unstageVectorTransfers(module);
  return success();
}
