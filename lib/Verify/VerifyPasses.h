// The verifier and the poisoning of dead buffers, as passes.

#ifndef BERTH_VERIFY_VERIFYPASSES_H
#define BERTH_VERIFY_VERIFYPASSES_H

#include "Verify/Verify.h"
#include "berth/Passes.h"

namespace berth {

/// With a `result` to fill in, the pass counts what is unproven and does not
/// list it.
std::unique_ptr<mlir::Pass> createVerifyPass(VerifyResult *result);

} // namespace berth

#endif // BERTH_VERIFY_VERIFYPASSES_H
