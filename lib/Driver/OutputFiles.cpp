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

static std::error_code writeAll(llvm::raw_fd_ostream &out,
                                OutputFiles::Writer writer) {
  writer(out);
  out.flush();
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

LogicalResult OutputFiles::write(StringRef path, Writer writer) {
  if (path == "-")
    return check(path, writeAll(llvm::outs(), writer));
  std::string standIn;
  std::error_code error = staged.stage(path.str(), standIn);
  if (error)
    return check(path, error);
  llvm::raw_fd_ostream out(standIn, error);
  return check(path, error ? error : writeAll(out, writer));
}

LogicalResult OutputFiles::commit() {
  std::string culprit;
  std::error_code error = staged.commit(culprit);
  return check(culprit, error);
}
