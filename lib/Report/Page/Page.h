// A placement as one web page that needs no other file: see docs/report.md.
//
// Every string here may hold any bytes. The page shows it as text.

#ifndef BERTH_REPORT_PAGE_PAGE_H
#define BERTH_REPORT_PAGE_PAGE_H

#include "berth/Solver.h"

#include <string_view>
#include <variant>

namespace berth::page {

using solver::Bytes;
using solver::Span;
using solver::Time;

struct Buffer {
  /// The type is empty where buffers have none.
  std::string name, type, location, placement, reason;
  /// Each is none if it is not known before the program runs.
  std::optional<Bytes> bytes, offset;
  /// What it adds to the load beyond its size.
  Bytes padding = 0;
  std::vector<Span> lifetime;
};

struct Limit {
  std::string name;
  Bytes bytes = 0;
};

/// The buffers that share one kind of memory.
struct Map {
  std::string name;
  /// A sentence about what the map shows.
  std::string caption;
  /// If true, each buffer has a size and an offset. If not, they are drawn in
  /// rows.
  bool hasAddresses = false;
  std::optional<Limit> limit;
  /// By default, the first time at which the load is highest.
  std::optional<Time> peak;
  std::vector<Buffer> buffers;
};

/// A number or a word at the top of the page.
struct Figure {
  enum class Tone { Plain, Good, Bad };

  std::string label;
  std::variant<Bytes, std::string> value;
  std::string remark;
  Tone tone = Tone::Plain;
};

/// What the rewrites took off the max load of one function.
struct Savings {
  struct Item {
    std::string rewrite;
    Bytes bytes = 0;
  };

  std::string function;
  Bytes before = 0, after = 0;
  std::vector<Item> items;
};

struct Page {
  std::string title, subtitle;
  std::vector<Figure> figures;
  /// None is empty.
  std::vector<Map> maps;
  std::vector<Savings> savings;
  /// Sentences to go below the savings.
  std::vector<std::string> remarks;
};

/// How much of `limit` is left, with `used` bytes taken if that is known.
Figure describeLimit(const Limit &limit, std::optional<Bytes> used);

/// Gives the page to `append` piece by piece. It is all ASCII, and depends on
/// nothing but `page`.
void writePage(const Page &page,
               const std::function<void(std::string_view)> &append);

} // namespace berth::page

#endif // BERTH_REPORT_PAGE_PAGE_H
