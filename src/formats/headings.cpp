// What the headings of a table's columns mean.
#include <algorithm>
#include <map>
#include <ranges>

#include "src/formats/table.hpp"

namespace couplet::formats {
namespace {

/// Each usual heading, and then the others that mean it, in lower case and without spaces or punctuation.
constexpr std::array<std::string_view, 15> kSynonyms{
    "state states from source currentstate fromstate statefrom sourcestate",
    "next to target nextstate statenext tostate stateto targetstate newstate successor",
    "previous prev prevstate previousstate stateprev lagstate statelag",
    "origin orig src var1 level0 before current",
    "destination dest dst var2 level1 after",
    "x_next xnext nextx x'",
    "y_next ynext nexty y'",
    "count counts n nn num number cnt freq frequency frequencies size weight weights total times occurrences nobs "
    "transitions ntransitions",
    "probability probabilities prob p proportion prop share percent pct",
    "value val cost distance mass flow data",
    "column col",
    "id episode ep trajectory traj sequence seq run path journey session subject individual person patient user "
    "customer unit entity case pid uid",
    "time t step timestep timestamp date datetime years months days year quarter month week day period wave frame tick",
    "note notes remark remarks comment comments",
    "index unnamed:0 rownames rowid"};

bool heads_identifier(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word.ends_with("_id") || word.ends_with(" id") || word.ends_with(".id") || word.ends_with("-id") ||
         cell.ends_with("Id") ||
         (cell.ends_with("ID") && word.ends_with("id") && cell.size() > 2 && cell.end()[-3] >= 'a');
}

std::string bare_heading(std::string_view cell) {
  std::string word = lower_case(cell);
  std::erase_if(word, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.' || c == '#'; });
  return word;
}

/// What is left of a bare heading without a mark at its start or its end, such as "next".
std::optional<std::string_view> stem_of(std::string_view word, std::string_view mark) {
  if (word.size() <= mark.size()) return std::nullopt;
  if (word.starts_with(mark)) return word.substr(mark.size());
  return word.ends_with(mark) ? std::optional(word.substr(0, word.size() - mark.size())) : std::nullopt;
}

/// Such as page and next_page, or from_rating and to_rating, if no other column may hold the states.
Columns pair_of_one_stem(const Body& body) {
  constexpr std::array<std::array<std::string_view, 2>, 9> kMarks{{{"", "next"},
                                                                   {"current", "next"},
                                                                   {"from", "to"},
                                                                   {"source", "target"},
                                                                   {"prev", ""},
                                                                   {"previous", ""},
                                                                   {"old", "new"},
                                                                   {"before", "after"},
                                                                   {"", "after"}}};
  Columns open;
  for (std::size_t j = 0; j < body.usual.size() && open.size() < 3; ++j) {
    if (!is_one_of(body.usual[j], "id time note index count probability value")) open.push_back(j);
  }
  for (int turn = 0; turn < 2 && open.size() == 2; ++turn, std::ranges::reverse(open)) {
    const std::string first = bare_heading(body.header[open[0]]);
    const std::string second = bare_heading(body.header[open[1]]);
    for (const auto& [earlier, later] : kMarks) {
      if (stem_of(first, earlier) && stem_of(first, earlier) == stem_of(second, later)) return open;
    }
  }
  return {};
}

}  // namespace

std::string usual_heading(std::string_view cell) {
  std::string word = bare_heading(cell);
  static const auto kUsual = [] {
    std::map<std::string_view, std::string_view> table;
    for (const std::string_view line : kSynonyms) {
      for (const std::string_view synonym : words_of(line)) table.emplace(synonym, line.substr(0, line.find(' ')));
    }
    return table;
  }();
  const auto usual = [](std::string_view bare) { return kUsual.contains(bare) ? kUsual.at(bare) : ""; };
  if (word.empty()) return "index";
  if (!usual(word).empty()) return std::string(usual(word));
  if (lower_case(cell).starts_with("count of ")) return "count";
  // from_id is a state, and step_id a time.
  const std::string_view stem = word.ends_with("id") ? usual(std::string_view(word).substr(0, word.size() - 2)) : "";
  if (!stem.empty()) return std::string(stem);
  return heads_identifier(cell) ? "id" : word;
}

bool may_name_sums(std::string_view label) {
  constexpr std::array kNames{"total", "totals", "grand total", "row total", "column total",
                              "sum",   "sums",   "all",         "(all)",     "overall"};
  constexpr std::size_t kLongest = 12;
  if (label.ends_with(':')) label.remove_suffix(1);
  return label.size() <= kLongest && std::ranges::count(kNames, lower_case(label)) > 0;
}

void refuse_false_sum(std::string_view place, std::string_view line) {
  refuse(place, R"({} may be a state or a sum, and is not the sum of the others; remove it, or list it under "states")",
         line);
}

Columns Body::headed(std::string_view heading) const {
  Columns found;
  for (std::size_t j = 0; j < usual.size(); ++j) {
    if (usual[j] == heading) found.push_back(j);
  }
  return found;
}

std::optional<std::size_t> Body::column(std::string_view heading) const {
  const Columns found = headed(heading);
  if (found.size() > 1)
    refuse(table->file(), R"(two columns, {} and {}, may be "{}"; rename one)", name(found[0]), name(found[1]),
           heading);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

Columns Body::pair(bool of_matrix) const {
  const auto has = [&](std::string_view heading) { return !headed(heading).empty(); };
  const bool as_in_r = has("i") && has("j") && (has("x") || has("v"));
  const bool valued = of_matrix && (has("value") || has("probability") || has("count") || as_in_r);
  std::vector<std::pair<std::string_view, std::string_view>> pairs{
      {"state", "next"}, {"previous", "next"}, {"previous", "state"}, {"origin", "destination"}, {"origin", "next"}};
  if (valued) pairs.insert(pairs.end(), {{"row", "column"}, {"i", "j"}, {"u", "v"}, {"x", "y"}});
  for (const auto& [from, to] : pairs) {
    if (!has(from) || !has(to)) continue;
    // In a matrix these words may be the names of states, and then they label its rows too.
    if (!of_matrix || std::ranges::count(cells(0) | std::views::take(header.size()), header[headed(to)[0]]) == 0)
      return {*column(from), *column(to)};
  }
  if (of_matrix && !valued) return {};
  if (Columns marked = pair_of_one_stem(*this); !valued || !marked.empty()) return marked;
  // Any two headings will do before a word for the values, unless the table is as high as it is wide.
  const auto labels_states = [&](std::size_t j) {
    return !is_one_of(usual[j], "state index") && is_text(header[j]) && is_integer(cells(j)[0]);
  };
  const bool is_long = header.size() == 3 && !rows.empty() && rows.size() != 3 && header[2].size() > 1 &&
                       is_one_of(usual[2], "value probability count") && labels_states(0) && labels_states(1);
  return is_long ? Columns{0, 1} : Columns();
}

}  // namespace couplet::formats
