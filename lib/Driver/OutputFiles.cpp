#include "Driver/OutputFiles.h"

#include "Driver/Diagnostics.h"

using namespace mlir;
using namespace berth;
namespace fs = llvm::sys::fs;

OutputFiles::~OutputFiles() {
  for (fs::TempFile &file : llvm::make_first_range(staged))
    llvm::consumeError(file.discard());
}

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
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (exists && !fs::is_regular_file(status)) {
    std::error_code error;
    llvm::raw_fd_ostream out(path, error);
    return check(path, error ? error : writeAll(out, writer));
  }

  // A link stays a link, and a file keeps its permissions.
  SmallString<128> target = path;
  if (exists && (failed(check(path, fs::real_path(path, target))) ||
                 failed(check(path, fs::access(path, fs::AccessMode::Write)))))
    return failure();
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(target + ".%%%%%%");
  if (!file)
    return check(path, llvm::errorToErrorCode(file.takeError()));
  int descriptor = file->FD;
  staged.emplace_back(std::move(*file), target.str());
  // Some file systems have no permissions, which is no reason to fail.
  if (exists)
    std::ignore = fs::setPermissions(descriptor, status.permissions());
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  return check(path, writeAll(out, writer));
}

LogicalResult OutputFiles::commit() {
  while (!staged.empty()) {
    auto [file, path] = std::move(staged.front());
    staged.pop_front();
    if (failed(check(path, llvm::errorToErrorCode(file.keep(path)))))
      return failure();
  }
  return success();
}
