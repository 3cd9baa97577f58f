#include <algorithm>

#include "read.hpp"

namespace checker {
namespace {

constexpr std::array<const char*, 2> kSides{"x", "y"};

mpz_class natural(const Field& field) {
  const std::string text = field.literal().text;
  field.expect(std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; }), "a string of digits");
  return mpz_class(text, 10);
}

// Two of them add up in a long.
long small_integer(const Field& field) {
  const long value = field.integer();
  field.expect(-(1L << 62) < value && value < 1L << 62, "an integer below 2^62 in size");
  return value;
}

Quotient read_quotient(const Field& field, const Chain& chain) {
  const std::vector<std::size_t> representatives =
      field.each(chain.states, [&](const Field& entry) { return read_state(entry, chain.states); });
  const auto image = [&](const Law& law) {
    Law moved;
    for (const auto& [state, mass] : law) moved[representatives[state]] += mass;
    return moved;
  };
  Quotient quotient{representatives, {chain.states, {}, image(chain.start)}};
  for (const auto& [state, row] : chain.rows) quotient.chain.rows[state] = image(row);
  return quotient;
}

// The sizes of two laws' supports. That of a row that is not known is 0.
using Sizes = std::array<std::size_t, 2>;

Sizes row_sizes(const DistanceCertificate& certificate, States pair) {
  const auto size = [](const Chain& chain, std::size_t state) {
    return chain.rows.contains(state) ? chain.rows.at(state).size() : 0;
  };
  return {size(certificate.lumped(0), pair.first), size(certificate.lumped(1), pair.second)};
}

Sizes start_sizes(const DistanceCertificate& certificate) {
  return {certificate.lumped(0).start.size(), certificate.lumped(1).start.size()};
}

std::vector<std::size_t> read_cells(const Field& field, Sizes sizes) {
  std::vector<std::size_t> cells = field.counts();
  field.expect(std::ranges::all_of(cells, [&](std::size_t cell) { return cell < sizes[0] * sizes[1]; }),
               "cells within the product of the two supports");
  return cells;
}

// A list of entries [x, y, …] of this length, the rest of which `read` puts in the pair.
Pairs read_pairs(const Field& list, const DistanceProblem& problem, std::size_t length, std::string_view form,
                 const auto& read) {
  Pairs pairs = list.each(list.size(), [&](const Field& field) {
    field.expect(field.size() == length, form);
    Pair pair{{field.at(0).count(), field.at(1).count()}, 0, 0, {}};
    field.expect(pair.states.first < problem.chains[0].states && pair.states.second < problem.chains[1].states,
                 "a state of each chain");
    read(field, pair);
    return pair;
  });
  for (std::size_t k = 1; k < pairs.size(); ++k)
    list.expect(pairs[k - 1].states < pairs[k].states, "each pair once, in increasing order");
  return pairs;
}

void read_bellman_hints(const Field& hints, DistanceCertificate& certificate) {
  const DistanceProblem& problem = certificate.problem;
  const auto cells_of = [&](const Field& field, States pair) {
    const Sizes sizes = row_sizes(certificate, pair);
    return sizes[0] * sizes[1] == 0 || ends_at(problem, pair) ? std::vector<std::size_t>{} : read_cells(field, sizes);
  };
  certificate.denominator = natural(hints["denominator"]);
  hints["denominator"].expect(certificate.denominator > 0, "a positive integer");
  certificate.start_cells = read_cells(hints["start"], start_sizes(certificate));
  certificate.pairs =
      read_pairs(hints["pairs"], problem, 5, "[x, y, L, U, cells]", [&](const Field& field, Pair& pair) {
        pair = {pair.states, natural(field.at(2)), natural(field.at(3)), cells_of(field.at(4), pair.states)};
      });
  hints.expect(hints.has("progress") == (problem.discount == 1), "progress at the discount 1, and at no other");
  if (problem.discount != 1) return;
  auto beside = certificate.pairs.begin();
  certificate.progress = hints["progress"].each(certificate.pairs.size(), [&](const Field& field) {
    field.expect(field.size() == 2, "[G, cells]");
    const States pair = beside++->states;
    return Pair{pair, natural(field.at(0)), 0, cells_of(field.at(1), pair)};
  });
}

Step read_step(const Field& field, Sizes sizes, bool has_cells) {
  field.expect(field.size() == 3, "two potentials and cells");
  Step step{{}, read_cells(field.at(2), sizes)};
  field.at(2).expect(has_cells || step.cells.empty(), "no cells in a lower end");
  for (const std::size_t side : {0, 1}) {
    const std::vector<long> numbers = field.at(side).each(3 + sizes.at(side), small_integer);
    step.sides.at(side) = {numbers[0], numbers[1], numbers[2], {numbers.begin() + 3, numbers.end()}};
  }
  return step;
}

End read_end(const Field& field, const DistanceCertificate& certificate, bool has_cells) {
  const DistanceProblem& problem = certificate.problem;
  field.allow_keys({"start", "pairs"});
  End end;
  if (!problem.independent_starts) end.start = read_step(field["start"], start_sizes(certificate), has_cells);
  end.pairs = read_pairs(field["pairs"], problem, 4, "[x, y, V, step]", [&](const Field& entry, Pair& pair) {
    pair.upper = small_integer(entry.at(2));
    end.steps.push_back(ends_at(problem, pair.states)
                            ? Step{}
                            : read_step(entry.at(3), row_sizes(certificate, pair.states), has_cells));
  });
  return end;
}

Confidence read_confidence(const Field& claim, const Field& all_hints, const DistanceCertificate& certificate) {
  claim.allow_keys({"lo", "hi", "delta"});
  Confidence confidence{{claim["lo"].literal(), claim["hi"].literal(), {}}, number(claim["delta"]), {}};
  claim["delta"].expect(confidence.delta > 0 && confidence.delta < 1, "a number strictly between 0 and 1");
  if (!all_hints.has("confidence")) return confidence;
  const Field field = all_hints["confidence"], radii = field["radii"];
  field.expect(certificate.problem.discount < 1, "no hints for an interval at the discount 1");
  field.allow_keys({"radii", "unit", "lower", "upper"});
  radii.allow_keys({"x", "y"});
  field["unit"].expect(number(field["unit"]) > 0, "a positive number");
  confidence.hints = {{radii["x"].each(certificate.problem.chains[0].states, weight),
                       radii["y"].each(certificate.problem.chains[1].states, weight)},
                      number(field["unit"]),
                      read_end(field["lower"], certificate, false),
                      read_end(field["upper"], certificate, true)};
  return confidence;
}

}  // namespace

DistanceCertificate read_distance(const Field& root, DistanceProblem problem) {
  const Field claims = root["claims"], hints = root["hints"];
  claims.allow_keys({"confidence_interval", "distance", "total_cost", "pairs"});
  hints.allow_keys({"denominator", "start", "pairs", "classes", "progress", "confidence"});
  const bool has_interval = claims.has("confidence_interval");
  const bool has_counts = std::ranges::any_of(problem.logs, [](const Log& log) { return !log.visits.empty(); });
  root["format_version"].expect(root["format_version"].count() > 1 ||
                                    !(has_interval || has_counts || problem.first_difference || hints.has("classes")),
                                "version 2, for a metric, classes, counts or a confidence interval");
  hints.expect(has_interval || !hints.has("confidence"), "no hints for an interval that is not claimed");
  claims.expect(!problem.first_difference || !claims.has("total_cost"), "no total cost of a first difference");

  DistanceCertificate certificate;
  certificate.distance = claim(claims["distance"]);
  certificate.total_cost = optional_claim(claims, "total_cost");
  if (claims.has("pairs"))
    certificate.all_pairs = claim_table(claims["pairs"], problem.chains[0].states, problem.chains[1].states);
  certificate.problem = std::move(problem);
  if (hints.has("classes")) hints["classes"].allow_keys({"x", "y"});
  for (const std::size_t side : {0, 1}) {
    if (!hints.has("classes") || !hints["classes"].has(kSides.at(side))) continue;
    const Field classes = hints["classes"][kSides.at(side)];
    classes.expect(!certificate.problem.logs[side].empirical, "no classes of an empirical chain");
    certificate.quotients.at(side) = read_quotient(classes, certificate.problem.chains.at(side));
  }
  read_bellman_hints(hints, certificate);
  if (has_interval)
    certificate.confidence = read_confidence(claims["confidence_interval"], hints, certificate);
  else
    certificate.problem.logs.clear();
  return certificate;
}

}  // namespace checker
