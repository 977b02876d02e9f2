// Berth as one call: a program's bytes and flags in; outputs, plan and
// diagnostics out. See docs/library.md.
//
// A compile reads and writes no file, prints nothing, and changes nothing in
// the process, but that LLVM's targets are registered once. Any number may run
// at once. This header needs no MLIR.

#ifndef BERTH_COMPILER_H
#define BERTH_COMPILER_H

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

/// A program in MLIR, as text or bytecode.
struct CompilerInput {
  /// The bytes must outlast the `Compilation`, since the weights of bytecode
  /// are used where they lie. Bytecode is copied unless it starts at a multiple
  /// of `bytecodeAlignment`.
  std::string_view bytes;
  /// What locations and diagnostics call the program's file.
  std::string name = "<input>";
  /// Whether a zero byte follows `bytes`, as in a `std::string`. MLIR's parser
  /// needs one, so other text is copied.
  bool isNullTerminated = false;

  static constexpr size_t bytecodeAlignment = 4096;
};

enum class CompilerOutput {
  /// The planned program as MLIR text.
  Mlir,
  /// The planned program as MLIR bytecode.
  Bytecode,
  /// LLVM IR as text.
  LlvmIr,
  /// An object file. Like `Header`, it makes the caller provide the workspace
  /// and the results, unless the flags say otherwise.
  Object,
  /// The C header for `Object` or `LlvmIr`, one of which it needs.
  Header,
  /// The plan of the entry function: see docs/json.md.
  Json,
  /// The packing problem of that function's arena: see docs/csv.md.
  Csv,
  /// That plan as one web page.
  Html,
  /// The arenas that more work would buy, as CSV.
  Curve,
  /// The lines with which `berth compile` ends.
  Summary,
};

struct CompileRequest {
  /// Words of the command line of `berth compile`, such as "-Oz" and
  /// "--budget=64KiB". `outputs` takes the place of `--emit` and of the flags
  /// that name files.
  std::vector<std::string> flags = {};
  std::set<CompilerOutput> outputs = {};
  /// MLIR recurses over a program, so the work is done on a thread with this
  /// much stack, while the caller waits. With 0 it is done on the caller's.
  unsigned stackBytes = defaultStackBytes;

  static constexpr unsigned defaultStackBytes = 96 << 20;
};

enum class CompilerSeverity { Error, Warning, Remark, Note };

/// A piece of the line of the input that a diagnostic is about.
struct SourceExcerpt {
  /// The text, with its control characters escaped, and "..." where it is cut.
  std::string text;
  /// The index in `text` of the diagnostic's column.
  size_t caret = 0;
};

struct CompilerDiagnostic {
  CompilerSeverity severity = CompilerSeverity::Error;
  std::string message = {};
  /// The place, from 1. The line is 0 for a file as a whole, and the file is
  /// empty where there is no place.
  std::string file = {};
  unsigned line = 0, column = 0;
  std::optional<SourceExcerpt> excerpt = {};
  /// The page of the manual that says more, such as "importing.md", or empty.
  std::string manualPage = {};
  std::vector<CompilerDiagnostic> notes = {};
};

/// Follows a compile while it runs. Each member may be left unset. None is used
/// after `compile` returns, but any thread may use it before.
struct CompileObserver {
  std::function<void(const CompilerDiagnostic &)> onDiagnostic = {};
  /// Is told the lowest max load that a search has reached, in bytes.
  std::function<void(int64_t)> onProgress = {};
  /// Takes the text of `--mlir-print-ir-after-all` and `--mlir-timing`.
  std::ostream *trace = nullptr;
};

enum class CompileStatus {
  Done,
  /// The program is not valid, or a check of it failed.
  BadInput,
  /// A flag is unknown, or the flags and the outputs do not go together.
  WrongOptions,
  /// No plan was found within `--budget` or `--scratchpad`.
  DoesNotFit,
};

struct CompilationState;

/// A finished compile. It holds the program, and writes an output only when
/// asked, so that the weights of a large model are never held as text.
class Compilation {
public:
  explicit Compilation(std::unique_ptr<CompilationState> state);
  Compilation(Compilation &&other) noexcept;
  Compilation &operator=(Compilation &&other) noexcept;
  ~Compilation();

  CompileStatus status() const;
  /// The diagnostics in their order. There is an error among them unless the
  /// status is `Done`.
  const std::vector<CompilerDiagnostic> &diagnostics() const;

  /// Writes an output, and returns whether there is one: the status must be
  /// `Done`, and the request must have named it. The state of `out` tells
  /// whether that took the bytes.
  bool write(CompilerOutput output, std::ostream &out);
  /// The bytes that `write` gives.
  std::string bytesOf(CompilerOutput output);

private:
  std::unique_ptr<CompilationState> state;
};

/// Plans the memory of a program, checks the plan, and generates code if an
/// output needs it.
Compilation compile(const CompilerInput &input, const CompileRequest &request,
                    const CompileObserver &observer = {});

} // namespace berth

#endif // BERTH_COMPILER_H
