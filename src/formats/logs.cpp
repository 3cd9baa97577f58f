// Which form a log has, the forms that are plain trajectories, and the counts of any.
#include "src/formats/logs.hpp"

#include <algorithm>
#include <set>

#include "src/base/limits.hpp"
#include "src/formats/npy.hpp"

namespace couplet::formats {
namespace {

/// Counts and their sums stay below this, so doubles hold them exactly.
constexpr double kMostCounted = 0x1p53;

/// The transitions of a trajectory whose k-th state has the code `code(k)`. It stands on one `line`, or else on line k.
template <class Code>
void add_trajectory(Log& log, std::size_t length, const Code& code, std::optional<std::size_t> line = {}) {
  for (std::uint32_t k = 0, from = 0; k < length; ++k) {
    const std::uint32_t to = code(k);
    if (k > 0) log.records.push_back({.labels = {from, to}, .line = line.value_or(k)});
    from = to;
  }
}

/// Several lines must be neither transitions, nor a matrix of counts, nor under a header, whose words never come again.
bool has_a_trajectory_a_line(const Table& table, std::size_t narrowest, std::size_t widest) {
  if (table.is_frame() || table.rows() == 1) return !table.is_frame() && widest > 2;
  std::set<std::string_view> later;
  for (const std::size_t row : table.rows_from(1)) {
    for (std::size_t j = 0; j < table.width(row); ++j) later.insert(table.cell(row, j));
  }
  const bool words = std::ranges::all_of(later, is_text) && table.delimiter() != ' ';
  const bool ragged_numbers = std::ranges::all_of(later, is_integer) && narrowest < widest;
  return widest > 3 && narrowest > 1 && (words || ragged_numbers) &&
         std::ranges::all_of(table.cells(0), [&](const std::string& cell) { return later.contains(cell); });
}

void add_table(Log& log, const Table& table) {
  if (table.rows() == 0)
    refuse(table.file(), "it is empty; write a state a line, or transitions under the header state,next");
  if (const auto body = Body::find(table, [](const Body& found) { return !found.pair().empty(); }))
    return add_transitions(log, *body);
  const auto widths = table.rows_from(0) | std::views::transform([&](std::size_t row) { return table.width(row); });
  const auto [narrowest, widest] = std::ranges::minmax(widths);
  const bool spaced = table.delimiter() == ' ';
  if (!table.is_frame() && (spaced ? widest == 1 : 2 * std::ranges::count(widths, 1) > std::ssize(widths)))
    return add_column(log, table);
  if (const auto body = Body::find(table, is_panel)) return add_panel(log, *body);
  if (has_a_trajectory_a_line(table, narrowest, widest)) {
    Body(table, {}, 0).note_unused({}, log.notes);
    for (const std::size_t row : table.rows_from(0))
      add_trajectory(log, table.width(row), [&](std::size_t k) { return log.code(table, row, k); }, table.line(row));
    if (table.rows() > 1) log.notes.emplace_back("each line was read as a trajectory");
    return;
  }
  // The names in a single column may have spaces in them.
  const auto is_row_of_numbers = [&](std::size_t row) {
    return table.width(row) > 1 && std::ranges::none_of(table.cells(row), is_text);
  };
  if (spaced && (widths.front() == 1 || widths.back() == 1) &&
      std::ranges::none_of(table.rows_from(0), is_row_of_numbers))
    return add_column(log, table.cut_at('\t'));
  refuse(table.file(),
         "no line says what its columns hold; start it with the header state,next for transitions, or id,time,state "
         "for a panel");
}

void add_array(Log& log, const NamedFile& file) {
  const NpyFile array(file);
  const Shape& shape = array.shape();
  if (shape.empty() || shape.size() > 2)
    refuse(file.name, "it is {}; give a trajectory, or one in each row", describe(shape));
  const std::size_t length = shape.size() == 1 ? 1 : shape[1];
  require_within(Limit::memory_bytes, kBytesPerEntry * static_cast<double>(shape[0] * length), file.name);
  std::string scratch;
  const auto code = [&](std::size_t i, std::size_t j) {
    return log.code(array.text(i, j, scratch),
                    [&] { return fmt::format("{}: entry {}", file.name, subscripts(shape, i, j)); });
  };
  if (length == 1) return add_trajectory(log, shape[0], [&](std::size_t k) { return code(k, 0); });
  for (std::size_t n = 0; n < shape[0]; ++n) add_trajectory(log, length, [&](std::size_t k) { return code(n, k); }, n);
}

void add_file(Log& log, const NamedFile& file);

bool names_a_log(const Json& node) {
  return node.string() != nullptr && is_one_of(extension_of(*node.string()), ".csv .tsv .txt .dat .npy .json");
}

/// A trajectory, or a list of them. A transition is one of length 2, and a column is a flat list.
void add_list(Log& log, const Field& field, bool files_allowed) {
  if (is_frame(field.node())) return add_table(log, Table(field));
  if (field.node().array() == nullptr || field.array().empty())
    field.expected("a file's name, a trajectory, or a list of them");
  const Json::Array& list = field.array();
  const auto code = [&](const Json& node, const auto& as_field) {
    if (!cell_text(node)) as_field().expected("a state");
    return log.code(*cell_text(node), [&] { return as_field().place(); });
  };
  const auto all_have_length = [&](std::size_t n) {
    return std::ranges::all_of(list,
                               [n](const Json& row) { return row.array() != nullptr && row.array()->size() == n; });
  };
  const auto may_be_counted = [](const Json& row) {
    return row.at(0).string() != nullptr && row.at(1).string() != nullptr && row.at(2).number() != nullptr;
  };
  if (all_have_length(3) && std::ranges::all_of(list, may_be_counted))
    field.expected("trajectories, or counts in a table with the columns state, next and count");
  const bool column = all_have_length(1);
  if (column || (cell_text(list[0]) && !(files_allowed && names_a_log(list[0])))) {
    return add_trajectory(log, list.size(), [&](std::size_t k) {
      return code(column ? list[k].at(0) : list[k], [&] { return field.element(k); });
    });
  }
  if (all_have_length(3) || (list.size() > 3 && all_have_length(list.size())))
    log.notes.emplace_back("each row was read as a trajectory, and no number as a count");
  std::vector<std::size_t> too_short;
  for (std::size_t n = 0; n < list.size(); ++n) {
    if (const Json::Array* states = list[n].array()) {
      if (states->size() < 2) too_short.push_back(n);
      const auto state = [&](std::size_t k) { return code((*states)[k], [&] { return field.element(n).element(k); }); };
      add_trajectory(log, states->size(), state, n);
    } else if (is_frame(list[n])) {
      add_table(log, Table(field.element(n)));
    } else if (files_allowed && names_a_log(list[n])) {
      const std::size_t before = log.notes.size();
      add_file(log, field.element(n).file());
      for (std::string& note : std::span(log.notes).subspan(before))
        note.insert(0, fmt::format("in {}, ", quote_if_needed(*list[n].string())));
    } else {
      field.element(n).expected("a list of states");
    }
  }
  note_each(log.notes, "row", too_short, "skipped, for want of a next state");
}

void add_file(Log& log, const NamedFile& file) {
  if (file.extension == ".json") return add_list(log, Field(read_json_file(file.path), origin_of(file.path)), false);
  if (is_one_of(file.extension, ".tra .drn .mtx"))
    refuse(file.name, R"(it holds a matrix, not a log; give it as "transition")");
  file.extension == ".npy" ? add_array(log, file) : add_table(log, Table(file));
}

}  // namespace

std::size_t Log::least_states() const {
  std::size_t least = std::ranges::count_if(labels, is_text);
  for (const std::string& label : labels) {
    if (const std::optional<std::size_t> number = whole_number(label)) least = std::max(least, *number + 1);
  }
  return least;
}

std::vector<Count> Log::count(States& states, std::string_view start) {
  drop([&](const std::string& label) { return is_missing(label) && !states.find(label); },
       "skipped, for want of a state or of its successor");
  if (weighted) drop_sums(states);
  for (const std::string& word : doubtful) {
    if (states.find(word) || word == start) continue;
    if (states.names().empty())
      refuse(file, R"({} may be a heading or the first state; head the column "state", or list the "states")",
             quote(word));
    drop([&](const std::string& label) { return label == word; }, "");
    notes.push_back(quote(word) + " is no state, and was read as a header");
  }
  const std::vector<Position> positions = locate(states, states, Naming::integers);
  const auto hash = [](Position move) { return std::size_t{move[0]} << 32 | move[1]; };
  std::unordered_map<Position, double, decltype(hash)> sums;
  double total = 0;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    if (records[k].weight > 0) sums[positions[k]] += records[k].weight;
    total += records[k].weight;
  }
  if (total >= kMostCounted) refuse(file, R"(its counts add up to 2^53 or more; give them as "transition")");
  std::vector<Count> counts(sums.begin(), sums.end());
  std::ranges::sort(counts);
  return counts;
}

Log read_log(const Field& field) {
  if (field.node().string() == nullptr) {
    const bool of_files = field.node().array() != nullptr && !field.array().empty() && names_a_log(field.array()[0]);
    Log log(field.place(), of_files ? "line" : "row");
    add_list(log, field, true);
    return log;
  }
  const NamedFile file = field.file();
  Log log(file.name, is_one_of(file.extension, ".npy .json") ? "row" : "line");
  add_file(log, file);
  return log;
}

}  // namespace couplet::formats
