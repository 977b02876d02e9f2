// The parser goes before any guess that is made here, so none can refuse a
// valid program.

#include "Driver/Unreadable.h"

#include "Driver/Diagnostics.h"
#include "Terminal/Installation.h"
#include "Transforms/Boundary/InputLimits.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace berth;

/// A `ModelProto` opens with its IR version, and then a field from 2 to 8.
static bool isOnnx(StringRef bytes) {
  return bytes.size() > 2 && bytes[0] == '\x08' && uint8_t(bytes[1]) < 0x80 &&
         StringRef("\x12\x1a\x22\x28\x32\x3a\x42").contains(bytes[2]);
}

static bool isTfLite(StringRef bytes) { return bytes.substr(4, 4) == "TFL3"; }

/// A pickle of PyTorch's magic number, or a zip archive with one of its
/// members.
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
  bool (*holds)(StringRef bytes);
};

constexpr ModelFormat formats[] = {
    {"an ONNX model", {".onnx"}, isOnnx},
    {"a TensorFlow Lite model", {".tflite"}, isTfLite},
    {"a PyTorch model", {".pt", ".pth", ".pt2"}, isPyTorch}};
} // namespace

/// What the file's content, or else its name, says that it is. Empty for none.
static std::string modelCause(const llvm::MemoryBuffer &file) {
  for (const ModelFormat &format : formats)
    if (format.holds(file.getBuffer()))
      return ("this is " + format.name + ", and Berth reads MLIR").str();
  std::string extension =
      llvm::sys::path::extension(file.getBufferIdentifier()).lower();
  if (extension.empty())
    return "";
  for (const ModelFormat &format : formats)
    if (llvm::is_contained(format.extensions, extension))
      return ("by its name this is " + format.name + ", and Berth reads MLIR")
          .str();
  return "";
}

static bool isText(StringRef bytes) {
  return llvm::all_of(bytes.take_front(64), [](char letter) {
    return uint8_t(letter) >= ' ' || llvm::isSpace(letter);
  });
}

/// Bytecode opens with four magic bytes, its version and who wrote it.
static std::string newerBytecodeCause(StringRef bytes) {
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

/// The dialect that the parser did not know, or nothing.
static std::string missingDialect(Diagnostic &error, llvm::SourceMgr &sources) {
  std::string text = error.str();
  // For an op in generic form, only the source has the name, just before the
  // error.
  if (StringRef(text).starts_with(
          "operation being parsed with an unregistered"))
    if (auto place = dyn_cast<FileLineColLoc>(error.getLocation()))
      text = sourceLine(place, sources)
                 .take_front(place.getColumn() - 1)
                 .take_back(256);
  for (StringRef pattern :
       {"^Dialect `([^']+)' not found", "^dialect '([^']+)' is unknown",
        "^`?[!#]\"?([a-z_]+).* created with unregistered dialect",
        "\"([a-z_]+)\\.[^\"]*\" *$"})
    if (SmallVector<StringRef> found; llvm::Regex(pattern).match(text, &found))
      return found[1].str();
  return "";
}

/// Text does not say which MLIR wrote it, and any form may change from one to
/// the next. But none writes a program whose names do not match up.
static bool mayBeNewer(StringRef message) {
  return !message.contains("SSA value") && !message.contains("redefinition") &&
         !message.contains("undefined");
}

void berth::explainUnreadable(Location file, MutableArrayRef<Diagnostic> said,
                              llvm::SourceMgr &sources) {
  const llvm::MemoryBuffer &input = *sources.getMemoryBuffer(1);
  std::string recipe = terminal::manualPage("importing.md");
  auto print = [&](Location location, DiagnosticSeverity severity,
                   const Twine &message) {
    printMessage(location, severity, message.str(), sources);
  };
  auto advise = [&](const Twine &advice) {
    print(UnknownLoc::get(file.getContext()), DiagnosticSeverity::Note,
          advice + recipe);
  };
  auto error = llvm::find_if(said, [](Diagnostic &diagnostic) {
    return diagnostic.getSeverity() == DiagnosticSeverity::Error;
  });
  bool hasError = error != said.end();

  std::string dialect = hasError ? missingDialect(*error, sources) : "";
  if (isImportersDialect(dialect)) {
    print(error->getLocation(), DiagnosticSeverity::Error,
          "this program is in the '" + dialect +
              "' dialect, and Berth reads upstream ones");
    return advise("lower it to linalg first; see ");
  }

  bool bytecode = isBytecode(input);
  bool text = !bytecode && isText(input.getBuffer());
  std::string cause =
      bytecode ? newerBytecodeCause(input.getBuffer()) : modelCause(input);
  if (!cause.empty()) {
    print(file, DiagnosticSeverity::Error, cause);
    // Of a model's bytes, the parser has nothing useful to say.
    if (hasError && (bytecode || text))
      print(error->getLocation(), DiagnosticSeverity::Note, error->str());
    return advise(bytecode ? "write it as text, or with an older tool; see "
                           : "convert it to MLIR first; see ");
  }

  for (Diagnostic &diagnostic : said)
    printDiagnostic(diagnostic, sources);
  if (hasError && text && dialect.empty() && mayBeNewer(error->str()))
    advise("if a tool wrote this file, it may follow an MLIR newer than " +
           Twine(LLVM_VERSION_MAJOR) + "; see ");
}

/// The position of the quote that ends the string at `start`.
static size_t endOfString(StringRef text, size_t start) {
  for (size_t end = start;;) {
    end = text.find('"', end + 1);
    StringRef before = text.slice(start, end);
    if (end == StringRef::npos ||
        (before.size() - before.rtrim('\\').size()) % 2 == 0)
      return std::min(end, text.size());
  }
}

LogicalResult berth::checkBrackets(MLIRContext *context,
                                   llvm::SourceMgr &sources) {
  // A region in generic form takes two.
  const size_t limit = size_t(4) * InputLimits().depth;
  const llvm::MemoryBuffer &file = *sources.getMemoryBuffer(1);
  StringRef text = file.getBuffer();
  if (!isText(text) || isBytecode(file))
    return success();
  std::string open;
  for (size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
    default:
      break;
    case '"':
      at = endOfString(text, at);
      break;
    case '/':
      if (text.substr(at).starts_with("//"))
        at = std::min(text.find('\n', at), text.size());
      break;
    case '-':
      at += text.substr(at).starts_with("->");
      break;
    case '>':
      if (open.ends_with('<'))
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      // A '<' that is still open was a comparison.
      open.resize(StringRef(open).rtrim('<').size());
      if (!open.empty())
        open.pop_back();
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (!text.substr(at).starts_with("<="))
        open.push_back(text[at]);
      if (open.size() <= limit)
        break;
      auto [line, column] =
          sources.getLineAndColumn(SMLoc::getFromPointer(text.data() + at));
      return emitError(FileLineColLoc::get(context, file.getBufferIdentifier(),
                                           line, column))
             << "this passes the limit of " << limit
             << " nested brackets; regions, attributes and types may nest "
             << InputLimits().depth << " deep";
    }
  }
  return success();
}
