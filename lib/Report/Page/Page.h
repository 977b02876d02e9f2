// A placement as one web page that needs no other file: see docs/report.md.
//
// Every string here may hold any bytes. The page shows it as text.

#ifndef BERTH_REPORT_PAGE_PAGE_H
#define BERTH_REPORT_PAGE_PAGE_H

#include "berth/Solver.h"

#include <iosfwd>
#include <variant>

namespace berth::page {

using solver::Bytes;
using solver::Span;
using solver::Time;

/// A buffer as the page draws and lists it.
struct DrawnBuffer {
  /// The texts of its tooltip. The type is empty where buffers have none.
  std::string name, type, location, placement, reason;
  /// The size and the offset, if they are known before the program runs.
  std::optional<Bytes> bytes, offset;
  /// The bytes that it adds to the load beyond its size.
  Bytes padding = 0;
  std::vector<Span> lifetime;
};

/// A budget or a capacity, drawn as a line across its map.
struct MemoryLimit {
  std::string name;
  Bytes bytes = 0;
};

/// The buffers that share one kind of memory.
struct MemoryMap {
  std::string name;
  /// A sentence about what the map shows.
  std::string caption;
  /// Whether each buffer has a size and an offset. If not, they are drawn in
  /// rows.
  bool hasAddresses = false;
  std::optional<MemoryLimit> limit;
  /// The time to list the live buffers of. By default, the first at which the
  /// load is highest.
  std::optional<Time> peak;
  std::vector<DrawnBuffer> buffers;
};

/// Whether a figure is shown as good news or bad.
enum class FigureTone { Plain, Good, Bad };

/// A number or a word at the top of the page.
struct KeyFigure {
  std::string label;
  std::variant<Bytes, std::string> value;
  std::string remark;
  FigureTone tone = FigureTone::Plain;
};

struct RewriteSaving {
  std::string rewrite;
  Bytes bytes = 0;
};

/// What the rewrites took off the max load of one function.
struct FunctionSavings {
  std::string function;
  Bytes before = 0, after = 0;
  std::vector<RewriteSaving> items;
};

struct Page {
  std::string title, subtitle;
  std::vector<KeyFigure> figures;
  /// The maps, each with at least one buffer.
  std::vector<MemoryMap> maps;
  std::vector<FunctionSavings> savings;
  /// Sentences to go below the savings.
  std::vector<std::string> remarks;
};

/// A figure that says how much of `limit` is left, with `used` bytes taken if
/// that is known.
KeyFigure describeLimit(const MemoryLimit &limit, std::optional<Bytes> used);

/// Writes the HTML, which is all ASCII and depends on nothing but `page`.
void writePage(const Page &page, std::ostream &out);

} // namespace berth::page

#endif // BERTH_REPORT_PAGE_PAGE_H
