#include "src/formats/samples.hpp"

#include "src/formats/label_pairs.hpp"

namespace couplet {
namespace {

using formats::Body;

/// The pairs (x, x′) and the pairs (y, y′), from a file, a frame or a list of rows.
std::array<formats::LabelPairs, 2> read_sampled_pairs(const formats::Field& field) {
  const formats::Names headings{"x", "x_next", "y", "y_next"};
  const formats::Table table = field.node().string() != nullptr ? formats::Table(formats::named_file(field.text()))
                                                                : formats::Table(field, headings);
  const auto has_all = [&](const Body& found) {
    return std::ranges::none_of(headings, [&](const std::string& heading) { return found.headed(heading).empty(); });
  };
  const std::optional<Body> body = table.rows() > 0 ? Body::find(table, has_all) : std::nullopt;
  if (!body) {
    formats::refuse(table.file(), "{}; start it with the header x,x_next,y,y_next",
                    table.rows() == 0 ? "it is empty" : "no line names all the columns");
  }
  for (std::size_t j = 0; j < body->usual.size(); ++j) {
    if (body->usual[j] != "count" && body->usual[j] != "probability") continue;
    formats::refuse(table.file(),
                    "the column {} may weigh the rows or mean nothing; remove it, and give each draw a row",
                    body->name(j));
  }
  formats::Columns used;
  for (const std::string& heading : headings) used.push_back(body->column(heading).value());
  std::array pairs{formats::LabelPairs(table), formats::LabelPairs(table)};
  for (const std::size_t row : body->rows) {
    pairs[0].add(table, row, used[0], used[1]);
    pairs[1].add(table, row, used[2], used[3]);
  }
  body->note_unused(used, pairs[0].notes);
  return pairs;
}

/// States are written as numbers, which no spreadsheet takes for formulas: their names, where those are numbers.
std::vector<std::size_t> numbers_to_write(const Chain& chain) {
  const bool by_name = formats::States(chain.states, chain.names).has_only_numerals();
  std::vector<std::size_t> numbers(chain.states);
  for (std::size_t state = 0; state < chain.states; ++state) {
    numbers[state] = by_name ? formats::whole_number(chain.names[state]).value() : state;
  }
  return numbers;
}

}  // namespace

std::vector<OccupancySample> read_occupancy_samples(const Json& source, const DistanceProblem& problem,
                                                    std::vector<std::string>* adjustments) {
  const Origin origin{.folder = {}, .name = "occupancy_samples"};
  std::array<formats::LabelPairs, 2> pairs = read_sampled_pairs(formats::Field(source, origin));
  // The states are counted, so their labels add no note.
  const auto locate = [](formats::LabelPairs& moves, const Chain& chain) {
    formats::States states(chain.states, chain.names);
    return moves.locate(states, states, formats::Naming::none);
  };
  const std::vector<formats::Position> x = locate(pairs[0], problem.x);
  const std::vector<formats::Position> y = locate(pairs[1], problem.y);
  for (const std::string& note : pairs[0].notes) {
    if (adjustments != nullptr) adjustments->push_back("the occupancy samples: " + note);
  }
  std::vector<OccupancySample> samples(x.size());
  for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = {x[k][0], x[k][1], y[k][0], y[k][1]};
  return samples;
}

void write_occupancy_samples(const std::string& path, std::span<const OccupancySample> samples,
                             const DistanceProblem& problem) {
  const std::vector<std::size_t> x = numbers_to_write(problem.x);
  const std::vector<std::size_t> y = numbers_to_write(problem.y);
  std::string text = "x,x_next,y,y_next\n";
  for (const OccupancySample& s : samples) {
    fmt::format_to(std::back_inserter(text), "{},{},{},{}\n", x.at(s.x), x.at(s.x_next), y.at(s.y), y.at(s.y_next));
  }
  write_file(path, text);
}

}  // namespace couplet
