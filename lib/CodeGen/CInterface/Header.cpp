// The C header. Of the user's text it has only identifiers made from it, and
// one string with each other byte escaped.

#include "CodeGen/CInterface/CInterface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace berth;

/// Returns `text` as a string literal of C.
static std::string literalOf(StringRef text) {
  std::string literal;
  raw_string_ostream out(literal);
  for (unsigned char letter : text) {
    if (isAlnum(letter) || StringRef("_-. ").contains(letter))
      out << letter;
    else
      out << format("\\%03o", letter);
  }
  return '"' + literal + '"';
}

static void printFunction(StringRef result, const Twine &name,
                          ArrayRef<CParameter> parameters, raw_ostream &out) {
  out << result << " " << name << "(" << (parameters.empty() ? "void" : "");
  interleave(
      parameters, out,
      [&](const CParameter &one) {
        out << (parameters.size() > 3 ? "\n    " : "") << one.type << one.name;
      },
      parameters.size() > 3 ? "," : ", ");
  out << ");\n";
}

static void printValue(const CInterface &interface, const CValue &value,
                       raw_ostream &out) {
  std::string name = interface.prefix + "_" + value.name;
  std::string macro = "#define " + StringRef(name).upper();
  out << "\ntypedef " << typeInC(value.element) << " " << name << "_t;\n";
  if (!value.shape)
    return;
  auto shape = map_to_vector(*value.shape, [](int64_t size) {
    return mlir::ShapedType::isDynamic(size) ? -1 : size;
  });
  out << macro << "_RANK " << shape.size() << "\n";
  if (!shape.empty())
    out << macro << "_SHAPE {"
        << formatv("{0}", make_range(shape.begin(), shape.end())) << "}\n";
  for (auto [index, size] : enumerate(shape))
    if (size >= 0)
      out << macro << "_DIM" << index << " " << size << "\n";
  if (!is_contained(shape, -1)) {
    int64_t elements = mlir::ShapedType::getNumElements(shape);
    out << macro << "_ELEMENTS " << elements << "\n"
        << macro << "_BYTES " << elements * value.elementBytes << "\n";
  }
  if (value.offset)
    out << macro << "_OFFSET " << *value.offset << "\n";
  else if (value.argument)
    out << macro << "_ALIGNMENT " << value.alignment.bytes << "\n";
  if (value.alignment.remainder)
    out << "/* It starts this many bytes past such an address. */\n"
        << macro << "_ALIGNMENT_OFFSET " << value.alignment.remainder << "\n";
}

static void printWorkspace(const CInterface &interface,
                           const CWorkspace &workspace, raw_ostream &out) {
  std::string name = interface.prefix + "_" + workspace.name;
  std::string macro = "#define " + StringRef(name).upper();
  if (!workspace.bytes && !workspace.argument)
    return;
  out << (workspace.argument
              ? "\n/* Memory that the caller lends for the length of a call. "
                "*/\n"
              : "\n/* Memory that the program provides for itself. */\n");
  if (workspace.bytes) {
    out << macro << "_BYTES " << *workspace.bytes << "\n";
  } else {
    printFunction("size_t", name + "_bytes", interface.sizeParameters(), out);
  }
  out << macro << "_ALIGNMENT " << workspace.alignment << "\n";
  if (!workspace.global.empty())
    out << macro << "_IS_STATIC 1\nextern unsigned char " << name << "[];\n";
}

void berth::printHeader(const CInterface &interface,
                        std::optional<int64_t> stackBytes, raw_ostream &out) {
  std::string macro = StringRef(interface.prefix).upper();
  out << "/* Written by berth compile. Arrays are dense and in row-major "
         "order. */\n\n"
      << "#ifndef " << macro << "_BERTH_H\n#define " << macro << "_BERTH_H\n\n"
      << "#include <stddef.h>\n#include <stdint.h>\n\n"
      << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
      << "#define " << macro << "_NAME " << literalOf(interface.symbol) << "\n";
  for (const CValue &value : interface.values)
    printValue(interface, value, out);
  for (const CWorkspace &workspace : interface.workspaces)
    printWorkspace(interface, workspace, out);
  if (stackBytes)
    out << "\n/* The most stack of a call, but for functions that it needs "
           "from outside. */\n#define "
        << macro << "_STACK_BYTES " << *stackBytes << "\n";

  bool hasOffsets = any_of(interface.values,
                           [](const CValue &value) { return value.offset; });
  out << (hasOffsets
              ? "\n/* Fill the inputs at their offsets in the workspace before "
                "each call, and\n   read the results there after it. */\n"
              : "\n/* The call stops if an array is misaligned. So it does if "
                "a workspace, or an\n"
                "   array that is a result or is donated and overwritten, "
                "overlaps another. */\n");
  printFunction("void", interface.prefix + "_run", interface.parameters(), out);
  out << "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
}
