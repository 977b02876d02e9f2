#include "Run/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral magic = "\x93NUMPY";
/// NumPy's letter for each kind, in the order of `ElementKind`.
constexpr StringLiteral letters = "biufVc";
constexpr char nativeOrder =
    llvm::endianness::native == llvm::endianness::little ? '<' : '>';

namespace {
/// The header is a Python dictionary with three keys.
struct NpyHeader {
  std::optional<StringRef> descr;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<int64_t>> shape;
};

/// Reads the header. Of Python's literals it knows those that a writer has
/// reason to use: no escapes in strings, and only decimal numbers.
class NpyHeaderParser {
public:
  NpyHeaderParser(StringRef text, bool mayBePython2)
      : rest(text), mayBePython2(mayBePython2) {}

  std::optional<NpyHeader> parse() {
    NpyHeader header;
    if (!take("{"))
      return std::nullopt;
    while (!take("}"))
      if (!takeEntry(header) || (!take(",") && !rest.starts_with("}")))
        return std::nullopt;
    // Anything but padding means that the header's length is wrong, and so the
    // place of the data.
    skipSpace();
    if (!rest.empty() || !header.descr || !header.fortranOrder || !header.shape)
      return std::nullopt;
    return header;
  }

private:
  void skipSpace() {
    while ((rest = rest.ltrim(" \t\f\r\n")).starts_with("#"))
      rest = rest.substr(rest.find_first_of("\r\n"));
  }

  bool take(StringRef token) {
    skipSpace();
    return rest.consume_front(token);
  }

  /// Reads one entry. Of two with one key, the last counts.
  bool takeEntry(NpyHeader &header) {
    std::optional<StringRef> key = takeString();
    if (!key || !take(":"))
      return false;
    if (key == "descr")
      return (header.descr = takeString()).has_value();
    if (key == "fortran_order")
      return (header.fortranOrder = takeBool()).has_value();
    return key == "shape" && (header.shape = takeShape()).has_value();
  }

  std::optional<StringRef> takeString() {
    take("u"); // Python 2 wrote this before Unicode.
    if (!rest.starts_with("'") && !rest.starts_with("\""))
      return std::nullopt;
    size_t close = rest.find(rest.front(), 1);
    if (close == StringRef::npos)
      return std::nullopt;
    StringRef text = rest.slice(1, close);
    rest = rest.drop_front(close + 1);
    return text;
  }

  std::optional<bool> takeBool() {
    if (take("True"))
      return true;
    return take("False") ? std::optional(false) : std::nullopt;
  }

  std::optional<std::vector<int64_t>> takeShape() {
    std::vector<int64_t> shape;
    if (!take("("))
      return std::nullopt;
    while (!take(")")) {
      // Python 2 read a leading zero as octal.
      bool isPadded = rest.starts_with("0");
      int64_t &size = shape.emplace_back();
      if (rest.consumeInteger(10, size) || size < 0 || (isPadded && size))
        return std::nullopt;
      if (mayBePython2)
        take("L"); // Python 2 wrote this after a long.
      // One number in parentheses is no tuple.
      if (!take(",") && (shape.size() == 1 || !rest.starts_with(")")))
        return std::nullopt;
    }
    return shape;
  }

  StringRef rest;
  bool mayBePython2;
};
} // namespace

/// Returns a dtype as a kind and a size, such as "f4". `numpy.save` writes it
/// so, but the format allows what `numpy.dtype` takes. These are the names and
/// the one-letter codes whose size is the same on every machine. Only a code
/// may follow a byte order.
static StringRef toKindAndSize(StringRef descr) {
  StringRef code = descr;
  if (!code.empty() && StringRef("<>|=").contains(code.front()))
    code = code.drop_front();
  return StringSwitch<StringRef>(code.size() == 1 ? code : descr)
      .Cases({"?", "bool"}, "b1")
      .Cases({"b", "int8", "byte"}, "i1")
      .Cases({"h", "int16", "short"}, "i2")
      .Cases({"i", "int32", "intc"}, "i4")
      .Cases({"q", "int64", "longlong"}, "i8")
      .Cases({"B", "uint8", "ubyte"}, "u1")
      .Cases({"H", "uint16", "ushort"}, "u2")
      .Cases({"I", "uint32", "uintc"}, "u4")
      .Cases({"Q", "uint64", "ulonglong"}, "u8")
      .Cases({"e", "float16", "half"}, "f2")
      .Cases({"f", "float32", "single"}, "f4")
      .Cases({"d", "float64", "double", "float"}, "f8")
      .Cases({"F", "complex64", "csingle"}, "c8")
      .Cases({"D", "complex128", "cdouble", "complex"}, "c16")
      .Default(code);
}

static std::optional<ArrayElement> parseElement(StringRef descr) {
  descr = toKindAndSize(descr);
  size_t kind = descr.empty() ? StringRef::npos : letters.find(descr.front());
  int64_t bytes = 0;
  if (kind == StringRef::npos || descr.drop_front().getAsInteger(10, bytes))
    return std::nullopt;
  // The least and the most bytes of each kind.
  constexpr std::pair<int64_t, int64_t> sizes[] = {{1, 1}, {1, 8}, {1, 8},
                                                   {2, 8}, {2, 2}, {8, 16}};
  if (bytes < sizes[kind].first || bytes > sizes[kind].second ||
      !llvm::isPowerOf2_64(bytes))
    return std::nullopt;
  return ArrayElement{ElementKind(kind), bytes};
}

static void copyFromFortranOrder(StringRef from, HostArray &array) {
  int64_t bytes = array.element.bytes;
  for (int64_t index = 0; index < array.size(); ++index) {
    int64_t rest = index, source = 0;
    for (int64_t size : llvm::reverse(array.shape)) {
      source = source * size + rest % size;
      rest /= size;
    }
    std::copy_n(from.data() + source * bytes, bytes,
                &array.data[index * bytes]);
  }
}

/// Whether the strides fit in 64 bits. An array with no elements has them too.
static bool stridesFit(const HostArray &array) {
  int64_t bytes = array.element.bytes;
  return llvm::none_of(array.shape, [&](int64_t size) {
    return size && llvm::MulOverflow(bytes, size, bytes);
  });
}

/// Text from the file, short and harmless enough for a terminal.
static std::string excerpt(StringRef text) {
  constexpr size_t longest = 100;
  std::string shown = text.take_front(longest).str();
  std::ranges::replace_if(shown, std::not_fn(llvm::isPrint), '?');
  return text.size() > longest ? shown + "..." : shown;
}

/// Takes the version and the header off the front of `file`, which starts after
/// the magic string.
static llvm::Expected<NpyHeader> takeHeader(StringRef &file) {
  unsigned version = uint8_t(file[0]), minor = uint8_t(file[1]);
  if (version < 1 || version > 3 || minor)
    return llvm::createStringError("version " + Twine(version) +
                                   (minor ? "." + llvm::utostr(minor) : "") +
                                   " of the .npy format is not known");
  size_t length = version == 1
                      ? llvm::support::endian::read16le(file.data() + 2)
                      : llvm::support::endian::read32le(file.data() + 2);
  file = file.drop_front(version == 1 ? 4 : 6);
  std::optional<NpyHeader> header =
      NpyHeaderParser(file.take_front(length), /*mayBePython2=*/version < 3)
          .parse();
  if (!header || length > file.size())
    return llvm::createStringError(
        "its header is damaged or describes records; save "
        "a plain array with numpy.save");
  file = file.drop_front(length);
  return *header;
}

llvm::Expected<HostArray> berth::readNpy(StringRef file) {
  if (file.starts_with("PK"))
    return llvm::createStringError(
        "this is an archive, such as numpy.savez writes; "
        "save each array with numpy.save");
  if (!file.consume_front(magic) || file.size() < 6)
    return llvm::createStringError(
        "this is not an .npy file; write one with numpy.save");
  NpyHeader header;
  if (llvm::Error error = takeHeader(file).moveInto(header))
    return std::move(error);

  std::optional<ArrayElement> element = parseElement(*header.descr);
  if (!element)
    return llvm::createStringError(
        "its dtype '" + excerpt(*header.descr) +
        "' is not supported; convert it with astype");
  HostArray array{*element, *header.shape, {}};
  std::optional<int64_t> bytes = bytesOf(*element, array.shape);
  if (!bytes || *bytes > int64_t(file.size()))
    return llvm::createStringError(llvm::formatv(
        "it has {0} bytes of data, which is not what {1} takes; it may "
        "have been cut short",
        file.size(), excerpt(array.typeText())));
  if (!stridesFit(array))
    return llvm::createStringError(
        "its header is damaged: no array is as large as " +
        excerpt(array.typeText()));

  array.data.assign(file.begin(), file.begin() + *bytes);
  if (*header.fortranOrder)
    copyFromFortranOrder(file, array);
  if (header.descr->front() == (nativeOrder == '<' ? '>' : '<')) {
    int64_t word =
        element->bytes / (element->kind == ElementKind::Complex ? 2 : 1);
    for (auto at = array.data.begin(); at != array.data.end(); at += word)
      std::reverse(at, at + word);
  }
  // NumPy takes any byte but 0 for true, and LLVM only 1.
  if (element->kind == ElementKind::Bool)
    for (char &byte : array.data)
      byte = byte != 0;
  return array;
}

void berth::writeNpy(const HostArray &array, raw_ostream &out) {
  std::string header =
      llvm::formatv("{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': "
                    "({3:$[, ]}{4}), }",
                    array.element.bytes == 1 ? '|' : nativeOrder,
                    letters[int(array.element.kind)], array.element.bytes,
                    llvm::make_range(array.shape.begin(), array.shape.end()),
                    array.shape.size() == 1 ? "," : "");
  // NumPy leaves room for the first size to grow to this many digits.
  constexpr size_t maxDigits = 21;
  if (!array.shape.empty())
    header.append(maxDigits - llvm::itostr(array.shape.front()).size(), ' ');
  // At least one space and a newline then bring the data to a multiple of 64.
  auto paddedAfter = [&](size_t lengthBytes) {
    size_t preamble = magic.size() + 2 + lengthBytes;
    return llvm::alignTo(preamble + header.size() + 2, 64) - preamble;
  };
  bool isLong = paddedAfter(2) > UINT16_MAX;
  header.resize(paddedAfter(isLong ? 4 : 2), ' ');
  header.back() = '\n';
  out << magic << (isLong ? '\2' : '\1') << '\0';
  llvm::support::endian::Writer writer(out, llvm::endianness::little);
  if (isLong)
    writer.write<uint32_t>(header.size());
  else
    writer.write<uint16_t>(header.size());
  out << header;
  out.write(array.data.data(), array.data.size());
}
