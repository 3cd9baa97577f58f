#include "src/formats/label_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/execution.hpp"

namespace couplet::formats {
namespace {

/// The column of a long table's entries, if it is one. For bare pairs it is the first past the header.
std::optional<std::size_t> column_of_entries(const Body& body, Columns& labels, const Wanted& wanted) {
  const auto has_word = [&](std::size_t j) { return is_text(body.cells(j).front()); };
  if (labels.empty()) {
    std::ranges::copy_if(std::views::iota(0UL, body.header.size()), std::back_inserter(labels), has_word);
    const auto ends_in_word = [&](std::size_t j) { return is_text(body.cells(j).back()); };
    if (labels.size() != 2 || !std::ranges::all_of(labels, ends_in_word) || body.others(labels).size() != 1)
      return std::nullopt;
    // One column of a matrix, with labels and remarks, has no label twice.
    const bool one_column = wanted.columns->count().value_or(1) == 1 && !wanted.square();
    if (one_column && std::ranges::count(body.cells(labels[0]), body.cells(labels[0]).front()) == 1)
      return std::nullopt;
    return body.others(labels)[0];
  }
  // Fractions under those headings are the entries of a matrix whose states are so named.
  const auto is_fraction = [](std::string_view cell) {
    return !cell.empty() && is_digit(cell.back()) && !is_text(cell) && !is_integer(cell);
  };
  if (body.rows.size() == body.header.size() && std::ranges::any_of(body.cells(labels[0]), is_fraction))
    return std::nullopt;
  Columns values = body.others(labels);
  std::erase_if(values, [&](std::size_t j) { return body.usual[j] == "note"; });
  if (!std::ranges::all_of(values, has_word)) std::erase_if(values, has_word);
  if (wanted.accepts.bare_pairs && values.empty()) return body.header.size();
  if (values.size() == 1 || (!values.empty() && has_word(values[0]))) return values[0];
  if (values.size() > 1 && wanted.square() && body.column("probability")) return body.column("probability");
  refuse(body.table->place(body.rows[0], values.empty() ? 0 : values[1]), "this lists transitions with {}",
         values.empty() ? R"(no values; add a column of them, or give a log as "observed")"
                        : "several columns of numbers; keep the one that holds the entries");
}

}  // namespace

std::uint32_t LabelPairs::add_label(std::string_view label, std::string place) {
  constexpr double kBytesPerLabel = 600;
  throw_if_interrupted();
  require_within(Limit::memory_bytes, kBytesPerLabel * static_cast<double>(codes_.size()), file);
  const auto [plain, is_new] = codes_.emplace(plain_label(label), labels.size());
  if (is_new) {
    labels.push_back(plain->first);
    places_.push_back(std::move(place));
  }
  return codes_.emplace(label, plain->second).first->second;
}

void LabelPairs::drop(const std::function<bool(const std::string&)>& is_dropped, std::string_view fate) {
  std::vector<bool> dropped;
  std::ranges::transform(labels, std::back_inserter(dropped), is_dropped);
  std::vector<std::size_t> lines;
  std::erase_if(records, [&](const Record& record) {
    const bool goes = dropped[record.labels[0]] || dropped[record.labels[1]];
    if (goes && (lines.empty() || lines.back() != record.line)) lines.push_back(record.line);
    return goes;
  });
  if (!fate.empty()) note_each(notes, line_noun, lines, fate);
}

void LabelPairs::drop_sums(const States& states) {
  constexpr double kTolerance = 1e-6;
  const auto name =
      std::ranges::find_if(labels, [&](const std::string& x) { return may_name_sums(x) && !states.find(x); });
  if (name == labels.end()) return;
  // The other records, those to it, those from it, and that from it to itself: each kind adds up to the grand total.
  std::array<double, 4> totals{};
  for (const Record& record : records) {
    const auto has_it = [&](std::size_t side) { return record.labels.at(side) == name - labels.begin() ? 1 : 0; };
    totals.at(2 * has_it(0) + has_it(1)) += record.weight;
  }
  const auto agrees = [&](double total) {
    return total == 0 || std::abs(total - totals[0]) <= kTolerance * std::abs(total);
  };
  if (std::ranges::all_of(totals, agrees)) {
    drop([&](const std::string& label) { return label == *name; }, "skipped, as the sums of the others");
  } else if (!may_also_name_a_state(*name)) {
    refuse_false_sum(places_[name - labels.begin()], quote(*name));
  }
}

std::vector<Position> LabelPairs::locate(States& rows, States& columns, Naming naming) {
  if (records.empty()) refuse(file, "it holds no pair of states; give at least one");
  std::vector<Position> positions(records.size());
  const auto locate_on = [&](States& states, std::initializer_list<std::size_t> sides) {
    // The labels that are used on these sides of the records, and the rank of each among those, from 1.
    Names used;
    Names places;
    std::vector<std::uint32_t> rank(labels.size());
    for (const Record& record : records) {
      for (const std::size_t side : sides) {
        const std::uint32_t label = record.labels.at(side);
        if (rank[label] > 0) continue;
        if (labels[label].empty()) refuse(places_[label], "the state is missing; write it, or remove the row");
        used.push_back(labels[label]);
        places.push_back(places_[label]);
        rank[label] = used.size();
      }
    }
    const std::vector<std::size_t> located = states.locate(used, places, naming, file, notes);
    for (std::size_t k = 0; k < records.size(); ++k) {
      for (const std::size_t side : sides) positions[k].at(side) = located[rank[records[k].labels.at(side)] - 1];
    }
  };
  if (&rows == &columns) {
    locate_on(rows, {0, 1});
  } else {
    locate_on(rows, {0});
    locate_on(columns, {1});
  }
  return positions;
}

std::optional<NumberArray> read_long_table(const Body& body, Columns labels, const Wanted& wanted) {
  const std::optional<std::size_t> value = column_of_entries(body, labels, wanted);
  if (!value) return std::nullopt;
  const Table& table = *body.table;
  body.require_one_decimal_mark({*value});
  LabelPairs pairs(table);
  for (const std::size_t row : body.rows)
    pairs.add(table, row, labels[0], labels[1], rough_value(table.cell(row, *value)).value_or(NAN));
  pairs.drop_sums(*wanted.rows);
  NumberArray array{.place = table.file(), .positions = pairs.locate(*wanted.rows, *wanted.columns, Naming::words)};
  array.shape = {wanted.rows->count().value(), wanted.columns->count().value()};
  array.notes = std::move(pairs.notes);
  const bool bare = *value == body.header.size();
  body.note_unused({labels[0], labels[1], bare ? labels[0] : *value}, array.notes);
  read_list(
      array, wanted,
      [&](std::size_t k, std::size_t, std::string& text) {
        return bare ? "1" : plain_number(table.cell(pairs.records[k].row, *value), text);
      },
      [&](std::size_t k, std::size_t) { return table.place(pairs.records[k].row, bare ? labels[1] : *value); });
  const auto [missing, first] = array.gaps();
  if (missing == 0 || wanted.square() || wanted.accepts.unlisted_zeros) return array;
  refuse(array.place, "it has no line for {}, {}; list every pair", wanted.rows->describe(first[0], "row"),
         wanted.columns->describe(first[1], "column"));
}

}  // namespace couplet::formats
