#include "CsvInput.h"

#include "Terminal/Messages.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace berth::solver {

std::optional<std::string> readBytes(const std::string &path, size_t enough) {
  std::FILE *file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  std::string bytes;
  char block[1 << 16];
  while (file && bytes.size() < enough && !std::feof(file) &&
         !std::ferror(file))
    bytes.append(block, std::fread(block, 1, sizeof block, file));
  bool isRead = file && !std::ferror(file);
  if (!isRead) {
    std::string cause = std::strerror(errno);
    terminal::printError("cannot read this file: " + cause,
                         terminal::inputName(path));
  }
  if (file && file != stdin)
    std::fclose(file);
  return isRead ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<CsvTable> parseTable(const std::string &path, std::string bytes,
                                   OffsetColumn offsets) {
  std::variant<CsvTable, CsvError> result = readCsv(std::move(bytes), offsets);
  if (CsvTable *table = std::get_if<CsvTable>(&result))
    return std::move(*table);
  terminal::printError(std::get<CsvError>(result).toString(),
                       terminal::inputName(path));
  return std::nullopt;
}

void reportViolation(const std::string &path, const CsvTable &table,
                     const Violation &violation) {
  std::string rows;
  for (size_t buffer : violation.buffers)
    rows += (rows.empty() ? "row " : " and row ") +
            std::to_string(table.rows[buffer].number);
  terminal::printError(rows + (rows.empty() ? "" : ": ") + violation.message,
                       terminal::inputName(path));
}

} // namespace berth::solver
