// Any bytes as an .npy file, and as the header of one. What is accepted must be
// a sound array, which is written and read back unchanged.

#include "Require.h"
#include "Run/Npy.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace berth;

static void checkArray(const HostArray &array) {
  // A caller multiplies these to get strides, even if one of them is 0.
  int64_t extent = array.element.bytes;
  for (int64_t size : array.shape)
    require(size >= 0 &&
                !MulOverflow(extent, std::max<int64_t>(size, 1), extent),
            "the strides fit in 64 bits");
  require(int64_t(array.data.size()) ==
              (is_contained(array.shape, 0) ? 0 : extent),
          "the data is as long as the shape says");
  if (array.element.kind == ElementKind::Bool)
    for (char byte : array.data)
      require(byte == 0 || byte == 1, "a bool is 0 or 1");
  if (array.size())
    require(!array.textAt(array.size() - 1).empty(), "an element has a text");
}

static void checkRoundTrip(const HostArray &array) {
  std::string file;
  raw_string_ostream out(file);
  writeNpy(array, out);
  require((file.size() - array.data.size()) % 64 == 0, "the data is aligned");
  Expected<HostArray> again = readNpy(file);
  require(bool(again), "what is written is accepted");
  require(again->element == array.element && again->shape == array.shape &&
              again->data == array.data,
          "the array is read back");
}

static void checkFile(StringRef file) {
  Expected<HostArray> array = readNpy(file);
  if (!array)
    return requireOneLine(toString(array.takeError()));
  checkArray(*array);
  checkRoundTrip(*array);
}

/// Nearly any change to a header makes its length wrong, so an input that
/// starts with a brace is given the right one. Its first line is the header.
static std::vector<char> withPreamble(StringRef text) {
  std::string file("\x93NUMPY\2\0", 8);
  raw_string_ostream out(file);
  support::endian::write<uint32_t>(
      out, std::min(text.split('\n').first.size() + 1, text.size()),
      endianness::little);
  out << text;
  // Unlike a string, this has no spare byte to hide a read past the end.
  return {file.begin(), file.end()};
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  if (text.starts_with("{")) {
    std::vector<char> file = withPreamble(text);
    checkFile({file.data(), file.size()});
  } else {
    checkFile(text);
  }
  return 0;
}
