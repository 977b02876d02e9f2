#include "Driver/FileFormats.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

#include <array>

using namespace mlir;

/// Whether `bytes` start as a `ModelProto` does: with its IR version, and then
/// a field from 2 to 8.
static bool isOnnx(StringRef bytes) {
  return bytes.size() > 2 && bytes[0] == '\x08' && uint8_t(bytes[1]) < 0x80 &&
         StringRef("\x12\x1a\x22\x28\x32\x3a\x42").contains(bytes[2]);
}

static bool isTfLite(StringRef bytes) { return bytes.substr(4, 4) == "TFL3"; }

/// Whether `bytes` are a pickle of PyTorch's magic number, or a zip archive
/// with one of its members.
static bool isPyTorch(StringRef bytes) {
  if (bytes.starts_with("\x80"))
    return bytes.take_front(32).contains("\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8");
  // An archive ends with the names of its members.
  StringRef names = bytes.take_back(1 << 22);
  return bytes.starts_with("PK\x03\x04") &&
         (names.contains("/data.pkl") || names.contains("/archive_format") ||
          names.contains("serialized_exported_program.json"));
}

namespace {
struct ModelFormat {
  StringLiteral name;
  std::array<StringRef, 3> extensions;
  bool (*matches)(StringRef bytes);
};

constexpr ModelFormat modelFormats[] = {
    {"an ONNX model", {".onnx"}, isOnnx},
    {"a TensorFlow Lite model", {".tflite"}, isTfLite},
    {"a PyTorch model", {".pt", ".pth", ".pt2"}, isPyTorch}};
} // namespace

std::string berth::describeForeignModel(const llvm::MemoryBuffer &file) {
  for (const ModelFormat &format : modelFormats)
    if (format.matches(file.getBuffer()))
      return ("this is " + format.name + ", and Berth reads MLIR").str();
  std::string extension =
      llvm::sys::path::extension(file.getBufferIdentifier()).lower();
  if (extension.empty())
    return "";
  for (const ModelFormat &format : modelFormats)
    if (llvm::is_contained(format.extensions, extension))
      return ("by its name this is " + format.name + ", and Berth reads MLIR")
          .str();
  return "";
}

bool berth::looksLikeText(StringRef bytes) {
  return llvm::all_of(bytes.take_front(64), [](char letter) {
    return uint8_t(letter) >= ' ' || llvm::isSpace(letter);
  });
}

std::string berth::describeNewerBytecode(StringRef bytes) {
  // Bytecode opens with four magic bytes, its version and who wrote it.
  // An odd byte holds all of a number, in its upper seven bits.
  if (bytes.size() < 6 || !(bytes[4] & 1))
    return "";
  unsigned version = uint8_t(bytes[4]) >> 1, major = 0;
  StringRef writer = bytes.substr(5, 64).split('\0').first;
  std::string ours =
      ", and Berth reads MLIR " + llvm::utostr(LLVM_VERSION_MAJOR);
  if (writer.consume_front("MLIR") &&
      !writer.split('.').first.getAsInteger(10, major) &&
      major > LLVM_VERSION_MAJOR)
    return ("this is bytecode of the newer MLIR " + writer + ours).str();
  if (version > bytecode::kVersion)
    return "this is bytecode of a newer MLIR, in format " +
           llvm::utostr(version) + ours;
  return "";
}
