// The syntax of CSV: encodings, separators and quotes.

#include "CsvRows.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir;
using namespace mlir::dwconv;

/// Takes the separator from Excel's `sep=` line, or else from the header.
static char consumeSeparator(StringRef &text) {
  if (text.size() > 4 && text.consume_front_insensitive("sep=")) {
    char separator = text.front();
    text = text.drop_front();
    return separator;
  }
  StringRef start = text.ltrim(" \r\n");
  size_t first = start.find_first_of(",;\t");
  return first == StringRef::npos ? ',' : start[first];
}

/// Reads up to the next separator or line ending that is outside quotes.
static std::optional<std::string> consumeField(StringRef &text,
                                               char separator) {
  std::string field;
  text = text.ltrim(' ');
  while (text.consume_front("\"")) {
    size_t end = text.find('"');
    if (end == StringRef::npos)
      return std::nullopt;
    // Of two quotes in a row, one is kept and the other reopens the field.
    field += text.take_front(end + text.drop_front(end).starts_with("\"\""));
    text = text.drop_front(end + 1);
  }
  StringRef rest = text.take_until(
      [&](char c) { return c == separator || c == '\r' || c == '\n'; });
  text = text.drop_front(rest.size());
  return StringRef(field + rest.str()).trim().str();
}

llvm::Expected<std::vector<CsvRow>> dwconv::splitCsv(StringRef text) {
  std::string decoded;
  ArrayRef<char> bytes(text.data(), text.size());
  if (llvm::hasUTF16ByteOrderMark(bytes)) {
    // The decoder reads aligned pairs of bytes.
    std::vector<char> aligned = bytes;
    if (!llvm::convertUTF16ToUTF8String(aligned, decoded))
      return formatError("1: expected UTF-16 after its byte order mark, got "
                         "other bytes");
    text = decoded;
  }
  text.consume_front("\xEF\xBB\xBF");
  if (text.contains('\0'))
    return formatError("1: expected CSV text, got a binary file");
  char separator = consumeSeparator(text);

  std::vector<CsvRow> rows;
  for (int64_t line = 1; !text.empty(); ++line) {
    CsvRow row{line};
    do {
      std::optional<std::string> field = consumeField(text, separator);
      if (!field)
        return formatError("{0}: expected a closing quote, got the end of the "
                           "file",
                           line);
      line += llvm::count(*field, '\n');
      row.fields.push_back(std::move(*field));
    } while (text.consume_front(StringRef(&separator, 1)));
    text.consume_front("\r");
    text.consume_front("\n");
    if (!llvm::all_of(row.fields,
                      [](StringRef field) { return field.empty(); }))
      rows.push_back(std::move(row));
  }
  return rows;
}

void dwconv::printCsvRow(raw_ostream &os, ArrayRef<std::string> fields) {
  llvm::ListSeparator comma(",");
  for (StringRef field : fields) {
    StringRef quote =
        field.find_first_of(",;\"\t\r\n") == StringRef::npos ? "" : "\"";
    os << comma << quote;
    if (double number = 0;
        field.find_first_of("=+-@\t\r") == 0 && field.getAsDouble(number))
      os << '\'';
    for (char c : field)
      os << c << (c == '"' ? "\"" : "");
    os << quote;
  }
  os << '\n';
}
