#include "Run/Npy.h"

#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace berth;
using Kind = Element::Kind;

constexpr StringLiteral magic = "\x93NUMPY";
/// NumPy's letter for each kind, in the order of `Element::Kind`.
constexpr StringLiteral letters = "biufVc";
constexpr char nativeOrder =
    endianness::native == endianness::little ? '<' : '>';

namespace {
/// The header is a Python dictionary with three keys.
struct Header {
  std::optional<StringRef> descr;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<int64_t>> shape;
};

class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  std::optional<Header> parse() {
    Header header;
    if (!take("{"))
      return std::nullopt;
    while (!take("}")) {
      std::optional<StringRef> key = takeString();
      if (!key || !take(":"))
        return std::nullopt;
      if (key == "descr" && !header.descr)
        header.descr = takeString();
      else if (key == "fortran_order" && !header.fortranOrder)
        header.fortranOrder = takeBool();
      else if (key == "shape" && !header.shape)
        header.shape = takeShape();
      if (!take(",") && !rest.starts_with("}"))
        return std::nullopt;
    }
    if (!header.descr || !header.fortranOrder || !header.shape)
      return std::nullopt;
    return header;
  }

private:
  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  std::optional<StringRef> takeString() {
    char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    if (!quote || !rest.contains(quote))
      return std::nullopt;
    StringRef text;
    std::tie(text, rest) = rest.split(quote);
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
      if (rest.consumeInteger(10, shape.emplace_back()) || shape.back() < 0)
        return std::nullopt;
      take("L"); // Python 2 wrote this after a long.
      if (!take(",") && !rest.starts_with(")"))
        return std::nullopt;
    }
    return shape;
  }

  StringRef rest;
};
} // namespace

static std::optional<Element> parseElement(StringRef descr) {
  if (!descr.empty() && StringRef("<>|=").contains(descr.front()))
    descr = descr.drop_front();
  size_t kind = descr.empty() ? StringRef::npos : letters.find(descr.front());
  int64_t bytes = 0;
  if (kind == StringRef::npos || descr.drop_front().getAsInteger(10, bytes))
    return std::nullopt;
  // The least and the most bytes of each kind.
  constexpr std::pair<int64_t, int64_t> sizes[] = {{1, 1}, {1, 8}, {1, 8},
                                                   {2, 8}, {2, 2}, {8, 16}};
  if (bytes < sizes[kind].first || bytes > sizes[kind].second ||
      !isPowerOf2_64(bytes))
    return std::nullopt;
  return Element{Kind(kind), bytes};
}

static void copyFromFortranOrder(StringRef from, Array &array) {
  int64_t bytes = array.element.bytes;
  for (int64_t index = 0; index < array.size(); ++index) {
    int64_t rest = index, source = 0;
    for (int64_t size : reverse(array.shape)) {
      source = source * size + rest % size;
      rest /= size;
    }
    std::copy_n(from.data() + source * bytes, bytes,
                &array.data[index * bytes]);
  }
}

Expected<Array> berth::readNpy(StringRef file) {
  if (file.starts_with("PK"))
    return createStringError("this is an archive, such as numpy.savez writes; "
                             "save each array with numpy.save");
  if (!file.consume_front(magic) || file.size() < 6)
    return createStringError(
        "this is not an .npy file; write one with numpy.save");
  unsigned version = uint8_t(file[0]);
  if (version < 1 || version > 3)
    return createStringError("version " + Twine(version) +
                             " of the .npy format is not known");
  size_t length = version == 1 ? support::endian::read16le(file.data() + 2)
                               : support::endian::read32le(file.data() + 2);
  file = file.drop_front(version == 1 ? 4 : 6);
  std::optional<Header> header = HeaderParser(file.take_front(length)).parse();
  if (!header || length > file.size())
    return createStringError("its header is damaged or describes records; save "
                             "a plain array with numpy.save");
  file = file.drop_front(length);

  std::optional<Element> element = parseElement(*header->descr);
  if (!element)
    return createStringError("its dtype '" + *header->descr +
                             "' is not supported; convert it with astype");
  Array array{*element, *header->shape, {}};
  if (bytesOf(*element, array.shape) != int64_t(file.size()))
    return createStringError(
        formatv("it has {0} bytes of data, which is not what {1} takes; it may "
                "have been cut short",
                file.size(), array.typeText()));

  array.data.assign(file.begin(), file.end());
  if (*header->fortranOrder)
    copyFromFortranOrder(file, array);
  if (header->descr->front() == (nativeOrder == '<' ? '>' : '<')) {
    int64_t word = element->bytes / (element->kind == Kind::Complex ? 2 : 1);
    for (auto at = array.data.begin(); at != array.data.end(); at += word)
      std::reverse(at, at + word);
  }
  return array;
}

void berth::writeNpy(const Array &array, raw_ostream &out) {
  std::string header =
      formatv("{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': "
              "({3:$[, ]}{4}), }",
              array.element.bytes == 1 ? '|' : nativeOrder,
              letters[int(array.element.kind)], array.element.bytes,
              make_range(array.shape.begin(), array.shape.end()),
              array.shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64, after the magic, version and length.
  constexpr size_t preamble = magic.size() + 4;
  header.resize(alignTo(preamble + header.size() + 1, 64) - preamble - 1, ' ');
  header += '\n';
  out << magic << '\1' << '\0';
  support::endian::write<uint16_t>(out, header.size(), endianness::little);
  out << header;
  out.write(array.data.data(), array.data.size());
}
