
#include "proofs-check/certificates/certificate.hpp"
#include "src/base/limits.hpp"
#include "src/formats/problem_writer.hpp"

namespace couplet {
namespace {

/// The significant digits of a confidence interval's ends, less the two that outward printing adds.
constexpr int kConfidenceDigits = 4;
constexpr double kBytesPerHint = 120;

/// The elements, and then one that is too large to copy.
Json ending_in(Json::Array elements, Json last) {
  elements.push_back(std::move(last));
  return elements;
}

Json step_json(const std::optional<ConfidenceProof::Step>& step) {
  if (!step) return Json::Array{};
  Json::Array parts;
  for (const ConfidenceProof::Potential& a : step->sides) {
    Json::Array numbers{a.centre, a.scale, a.rest};
    numbers.insert(numbers.end(), a.seen.begin(), a.seen.end());
    parts.emplace_back(std::move(numbers));
  }
  return ending_in(std::move(parts), json_list(step->cells));
}

Json end_json(const ConfidenceProof::End& end) {
  Json node = Json::object({{"start", step_json(end.start)}});
  node.set("pairs", json_list(end.pairs, [](const auto& entry) {
             return ending_in({entry.pair.x, entry.pair.y, entry.value}, step_json(entry.step));
           }));
  return node;
}

Json confidence_hints(const ConfidenceProof& proof) {
  const auto texts = [](const std::vector<Rational>& radii) {
    return json_list(radii, [](const Rational& radius) { return to_string(radius); });
  };
  Json hints = Json::object({{"radii", Json::object({{"x", texts(proof.radii[0])}, {"y", texts(proof.radii[1])}})},
                             {"unit", to_string(proof.unit)}});
  hints.set("lower", end_json(proof.lower));
  hints.set("upper", end_json(proof.upper));
  return hints;
}

Json bellman_hints(const BellmanBounds& bounds) {
  double numbers = 0;
  for (const BellmanBounds::Pair& bound : bounds.pairs)
    numbers += 6 + static_cast<double>(bound.cells.size()) + static_cast<double>(bit_length(bound.upper)) / 40;
  require_within(Limit::memory_bytes, numbers * kBytesPerHint * (bounds.progress.empty() ? 1 : 2), "the certificate");
  Json hints = Json::object({{"denominator", bounds.denominator.str()}, {"start", json_list(bounds.start)}});
  hints.set("pairs", json_list(bounds.pairs, [](const BellmanBounds::Pair& bound) {
              return ending_in({bound.pair.x, bound.pair.y, bound.lower.str(), bound.upper.str()},
                               json_list(bound.cells));
            }));
  const auto progress = [](const BellmanBounds::Pair& bound) {
    return Json::Array{bound.lower.str(), json_list(bound.cells)};
  };
  if (!bounds.progress.empty()) hints.set("progress", json_list(bounds.progress, progress));
  Json classes;
  if (!bounds.x_representatives.empty()) classes.set("x", json_list(bounds.x_representatives));
  if (!bounds.y_representatives.empty()) classes.set("y", json_list(bounds.y_representatives));
  if (!classes.is_null()) hints.set("classes", std::move(classes));
  return hints;
}

}  // namespace

Enclosure print_confidence(const ConfidenceInterval& interval) {
  return {print_outward(interval.lo, kConfidenceDigits).lo, print_outward(interval.hi, kConfidenceDigits).hi, ""};
}

Json distance_certificate(const DistanceProblem& problem, const DistanceSolution& solution, const Printer& print,
                          const std::optional<ConfidenceInterval>& interval) {
  Json claims;
  Json hints = bellman_hints(solution.bounds.value());
  if (interval) {
    const Enclosure ends = print_confidence(*interval);
    claims.set("confidence_interval",
               Json::object({{"lo", ends.lo}, {"hi", ends.hi}, {"delta", to_string(interval->delta)}}));
    if (interval->proof) hints.set("confidence", confidence_hints(*interval->proof));
  }
  claims.set("distance", print(solution.distance));
  if (problem.metric == Metric::discounted_sum) claims.set("total_cost", print(solution.total_cost));
  if (solution.pairs.rows() > 0) claims.set("pairs", json_rows(solution.pairs, print));
  const bool has_counts = !problem.x.visits.empty() || !problem.y.visits.empty();
  const bool is_plain =
      !interval && !has_counts && problem.metric == Metric::discounted_sum && hints.find("classes") == nullptr;
  return certificate_of("distance", problem_to_json(problem, WrittenFor::certificate), std::move(claims),
                        std::move(hints), is_plain ? 1 : 2);
}

}  // namespace couplet
