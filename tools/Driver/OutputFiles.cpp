#include "Driver/OutputFiles.h"

#include "Driver/Diagnostics.h"

using namespace mlir;
using namespace berth;

LogicalResult OutputFiles::check(StringRef path, std::error_code error) {
  if (!error)
    return success();
  return emitError(fileLocation(context, path == "-" ? "<stdout>" : path))
         << "cannot write this file: " << error.message();
}

LogicalResult OutputFiles::write(StringRef path, Writer writer) {
  return check(path, staged.stage(path.str(), [&](int descriptor) {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
    writer(out);
    out.flush();
    std::error_code error = out.error();
    out.clear_error();
    return error;
  }));
}

LogicalResult OutputFiles::commit() {
  std::string culprit;
  std::error_code error = staged.commit(culprit);
  return check(culprit, error);
}
