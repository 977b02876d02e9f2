// MLIR text as editors and shells on Windows save it.

#ifndef BERTH_DRIVER_BYTEORDERMARK_H
#define BERTH_DRIVER_BYTEORDERMARK_H

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

namespace berth {

/// Returns the text of a file that starts with a byte order mark, in plain
/// UTF-8. Any other file is returned as it is.
inline std::unique_ptr<llvm::MemoryBuffer>
dropByteOrderMark(std::unique_ptr<llvm::MemoryBuffer> file) {
  llvm::StringRef text = file->getBuffer();
  llvm::ArrayRef<char> bytes(text.data(), text.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(bytes) &&
      llvm::convertUTF16ToUTF8String(bytes, converted))
    text = converted;
  else if (!text.consume_front("\xEF\xBB\xBF"))
    return file;
  return llvm::MemoryBuffer::getMemBufferCopy(text,
                                              file->getBufferIdentifier());
}

} // namespace berth

#endif // BERTH_DRIVER_BYTEORDERMARK_H
