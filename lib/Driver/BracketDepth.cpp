#include "Driver/BracketDepth.h"

#include "Driver/Diagnostics.h"
#include "Driver/FileFormats.h"
#include "Transforms/Boundary/InputLimits.h"
#include "mlir/Bytecode/BytecodeReader.h"

using namespace mlir;
using namespace berth;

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

/// The position of the first bracket that makes more than `limit` open, if any.
static std::optional<size_t> findTooDeep(StringRef text, size_t limit) {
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
      if (open.size() > limit)
        return at;
    }
  }
  return std::nullopt;
}

LogicalResult berth::checkBracketDepth(MLIRContext *context,
                                       llvm::SourceMgr &sources) {
  // A region in generic form takes two brackets, and so may an attribute.
  const size_t limit = size_t(4) * InputLimits().depth;
  const llvm::MemoryBuffer &file = inputBuffer(sources);
  StringRef text = file.getBuffer();
  if (!looksLikeText(text) || isBytecode(file))
    return success();
  std::optional<size_t> position = findTooDeep(text, limit);
  if (!position)
    return success();
  auto [line, column] =
      sources.getLineAndColumn(SMLoc::getFromPointer(text.data() + *position));
  return emitError(FileLineColLoc::get(context, file.getBufferIdentifier(),
                                       line, column))
         << "this passes the limit of " << limit
         << " nested brackets; regions, attributes and types may nest "
         << InputLimits().depth << " deep";
}
