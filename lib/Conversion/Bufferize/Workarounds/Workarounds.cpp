#include "Conversion/Bufferize/Workarounds/Workarounds.h"

#include "Conversion/Bufferize/Workarounds/Bitcasts.h"
#include "Conversion/Bufferize/Workarounds/Calls.h"
#include "Conversion/Bufferize/Workarounds/Conversions.h"
#include "Conversion/Bufferize/Workarounds/DeadCode.h"
#include "Conversion/Bufferize/Workarounds/Destinations.h"
#include "Conversion/Bufferize/Workarounds/Elementwise.h"
#include "Conversion/Bufferize/Workarounds/Empties.h"
#include "Conversion/Bufferize/Workarounds/Exits.h"
#include "Conversion/Bufferize/Workarounds/Floats.h"
#include "Conversion/Bufferize/Workarounds/Gathers.h"
#include "Conversion/Bufferize/Workarounds/Globals.h"
#include "Conversion/Bufferize/Workarounds/Lanes.h"
#include "Conversion/Bufferize/Workarounds/Loops.h"
#include "Conversion/Bufferize/Workarounds/MLProgram.h"
#include "Conversion/Bufferize/Workarounds/Packs.h"
#include "Conversion/Bufferize/Workarounds/PartialWrites.h"
#include "Conversion/Bufferize/Workarounds/Reallocs.h"
#include "Conversion/Bufferize/Workarounds/Reductions.h"
#include "Conversion/Bufferize/Workarounds/Resources.h"
#include "Conversion/Bufferize/Workarounds/SharedOutputs.h"
#include "Conversion/Bufferize/Workarounds/Softmax.h"
#include "Conversion/Bufferize/Workarounds/Subviews.h"
#include "Conversion/Bufferize/Workarounds/Switches.h"
#include "Conversion/Bufferize/Workarounds/Tasks.h"
#include "Conversion/Bufferize/Workarounds/Transfers.h"
#include "Conversion/Bufferize/Workarounds/TypeCasts.h"
#include "Conversion/Bufferize/Workarounds/Unranked.h"
#include "Conversion/Bufferize/Workarounds/Vectors.h"
#include "Conversion/Bufferize/Workarounds/Yields.h"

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
