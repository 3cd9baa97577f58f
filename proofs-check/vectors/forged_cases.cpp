// A forgery for each condition of docs/certificates.md, at its first, a middle and its last index. Where it can be, a
// forgery is the genuine certificate of a problem 10^−30 away, so its claims are false and yet agree with its hints.
#include <fmt/format.h>

#include "proofs-check/vectors/case.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet::vectors {
namespace {

constexpr std::size_t kStates = 3;

Rational nudge() { return power(fraction(1, 10), 30); }

BridgeProblem honest_bridge(std::string_view shape) {
  Random random = random_for("forged");
  return random_bridge(shape, {kStates, kStates - 1}, random);
}

Matrix<Rational>& kernel_of(BridgeProblem& problem) { return std::get<StaticKernel>(problem.reference).kernel; }

DistanceProblem honest_chains() {
  Random random = random_for("forged");
  return random_distance("dense", {kStates}, random);
}

Json genuine_bridge(const BridgeProblem& problem) {
  return bridge_case({"", "", kCertified}, problem).at("certificate");
}
/// A certificate of format version 1, whose box is anchored at this column.
Json boxed_bridge(const BridgeProblem& problem, std::size_t anchor = 0) {
  Json certificate = genuine_bridge(problem);
  certificate.set("format_version", 1);
  certificate.set("hints", box_hints(problem, anchor));
  return certificate;
}
Json genuine_imf(const BridgeProblem& problem) { return imf_case({"", "", kCertified}, problem, 1).at("certificate"); }
Json genuine_distance(const DistanceProblem& problem) {
  return distance_case({"", "", kCertified}, problem).at("certificate");
}

/// A claim too wide to fail.
Enclosure wide_claim() { return {"-1e9", "1e9", ""}; }

Json with_wide_claims(Json node) {
  if (node.enclosure() != nullptr) return wide_claim();
  if (const Json::Array* elements = node.array()) return json_list(*elements, with_wide_claims);
  if (node.members() == nullptr) return node;
  for (auto& [key, member] : *node.members()) member = with_wide_claims(std::move(member));
  return node;
}

/// L = 0 and U = 1 pass with any couplings, as no cost exceeds 1.
Json slack_distance() {
  Json certificate = with_wide_claims(genuine_distance(honest_chains()));
  node_at(certificate, "hints/denominator") = "1";
  for (Json& pair : *node_at(certificate, "hints/pairs").array()) {
    node_at(pair, "2") = "0";
    node_at(pair, "3") = "1";
  }
  return certificate;
}

void erase_element(Json& array, std::size_t index) {
  array.array()->erase(array.array()->begin() + static_cast<std::ptrdiff_t>(index));
}

/// Makes the forgeries at index i of 0, 1 and 2: of a vector, or on the diagonal of a matrix.
struct Forger {
  std::size_t i;
  Json::Array& cases;
  std::size_t other = (i + 1) % kStates;
  BridgeProblem kernel_problem = honest_bridge("kernel");
  BridgeProblem steps = honest_bridge("dense");
  DistanceProblem chains = honest_chains();

  void forge_all() {
    zero_in_kernel();
    misplaced_box();
    box_of_other_marginal("box-lower", nudge());
    box_of_other_marginal("box-upper", -nudge());
    false_independence();
    false_blocks();
    false_cuts();
    infinite_divergence();
    false_claims();
    missing_parts();
    bounds_of_other_cost("bellman-lower", nudge());
    bounds_of_other_cost("bellman-upper", -nudge());
    other_problem();
  }

  /// The case presents the certificate as being about `problem`.
  void present(std::string_view condition, Json certificate, const auto& problem) {
    cases.push_back(
        forged_case(condition, i, problem_to_json(problem, WrittenFor::certificate), std::move(certificate)));
  }

  /// The same, after writing that problem into the certificate.
  void add(std::string_view condition, Json certificate, const auto& problem) {
    certificate.set("problem", problem_to_json(problem, WrittenFor::certificate));
    present(condition, std::move(certificate), problem);
  }

  void zero_in_kernel() {
    BridgeProblem problem = kernel_problem;
    Rational& entry = kernel_of(problem)(i, i);
    entry = power(nudge(), 4);  // far less than the box can tell from 0
    Json certificate = with_wide_claims(boxed_bridge(problem));
    entry = 0;
    add("kernel-positive", std::move(certificate), problem);
  }

  void misplaced_box() {
    Json certificate = with_wide_claims(boxed_bridge(kernel_problem, other));
    node_at(certificate, "hints/box/lower") =
        json_array(kStates, [&](std::size_t j) { return j == other ? "1" : (j == i ? "0" : "1e-9"); });
    add("box-positive", certificate, kernel_problem);

    // π(v) does not change with the scale of v.
    certificate.set("hints", box_hints(kernel_problem, i));
    for (Json& entry : *node_at(certificate, "hints/box/lower").array()) entry = *entry.string() + "e1";
    add("box-anchor", certificate, kernel_problem);
  }

  void box_of_other_marginal(std::string_view condition, const Rational& shift) {
    BridgeProblem near = kernel_problem;
    near.nu[i] += shift;
    near.nu[other] -= shift;
    add(condition, boxed_bridge(near, other), kernel_problem);
  }

  void false_independence() {
    BridgeProblem problem = kernel_problem;
    Matrix<Rational>& kernel = kernel_of(problem) = Matrix<Rational>(kStates, kStates, 1);
    Json certificate = genuine_bridge(problem);
    certificate.set("hints", Json::object({{"precision", 64}, {"independent", true}}));
    kernel(i, i) += nudge();
    add("rank-one", std::move(certificate), problem);
  }

  /// The genuine certificate is of a problem in which row i and column i are a block of their own.
  void false_blocks() {
    BridgeProblem split = kernel_problem;
    split.mu = split.nu = uniform_law(kStates);
    for (std::size_t k = 0; k < kStates; ++k) {
      if (k != i) kernel_of(split)(i, k) = kernel_of(split)(k, i) = 0;
    }
    Json certificate = genuine_bridge(split);
    BridgeProblem problem = split;
    kernel_of(problem)(i, other) = kernel_of(problem)(other, i) = nudge();
    add("level-order", certificate, problem);

    certificate = with_wide_claims(certificate);
    problem = split;
    problem.mu[i] += nudge();
    problem.mu[other] -= nudge();
    add("tree-balanced", certificate, problem);

    Json::Array& tree = *node_at(certificate, "hints/tree").array();
    const auto edge =
        std::ranges::find(tree, std::to_string(i), [](const Json& ends) { return ends.at(1).number()->text; });
    tree.insert(edge, Json::Array{i, kStates + i});
    add("tree-order", std::move(certificate), split);
  }

  void false_cuts() {
    BridgeProblem problem = kernel_problem;
    kernel_of(problem)(i, i) *= 2;
    const Json wide = with_wide_claims(genuine_bridge(problem));
    Json certificate = wide;
    node_at(certificate, fmt::format("hints/levels/{}", kStates + i)) = 1;
    add("tree-edge", certificate, problem);

    certificate = wide;
    for (std::size_t row = 0; row < kStates; ++row) {
      Json& u = node_at(certificate, fmt::format("hints/scaling/{}", row));
      u = to_string(10 * parse_rational(*u.string()).value());
    }
    add("cut-positive", std::move(certificate), problem);
  }

  /// KL(π*‖π_0) is infinite, as π_0 has a zero.
  void infinite_divergence() {
    BridgeProblem problem = steps;
    problem.mu = problem.nu = uniform_law(kStates);
    problem.initial_coupling = tabulate(kStates, kStates, [&](std::size_t x, std::size_t y) {
      return x == i && y == i ? Rational(0) : fraction(1, x == i || y == i ? 6 : 12);
    });
    Json certificate = genuine_imf(problem);
    node_at(certificate, "claims/iterates/0/kl_reverse") = wide_claim();
    add("claim-finite", std::move(certificate), problem);
  }

  /// One claim of each kind of certificate is wrong in its last digits.
  void false_claims() {
    const auto falsified = [&](Json certificate, std::string_view table, auto falsify) {
      Json& claim = node_at(certificate, fmt::format("claims/{0}/{1}/{1}", table, i));
      claim = falsify(*claim.enclosure());
      return certificate;
    };
    const auto raised = [](const Enclosure& x) { return Enclosure{x.hi, x.hi, ""}; };
    const auto lowered = [](const Enclosure& x) { return Enclosure{x.lo, x.lo, ""}; };
    const auto inexact = [](const Enclosure& x) { return Enclosure{x.lo, x.hi, x.lo}; };
    add("claim-lower", falsified(genuine_bridge(kernel_problem), "optimum", raised), kernel_problem);
    add("claim-upper", falsified(genuine_imf(steps), "last_coupling", lowered), steps);
    add("claim-exact", falsified(genuine_distance(chains), "pairs", inexact), chains);
  }

  void missing_parts() {
    const std::size_t pair = kStates * i + i;
    const Json slack = slack_distance();
    Json certificate = slack;
    certificate.set("claims", Json::object({{"distance", wide_claim()}}));
    erase_element(node_at(certificate, "hints/pairs"), pair);
    add("pair-listed", certificate, chains);

    certificate = slack;
    erase_element(node_at(certificate, fmt::format("hints/pairs/{}/4", pair)), 2 * i);
    add("coupling-complete", certificate, chains);
  }

  void bounds_of_other_cost(std::string_view condition, const Rational& shift) {
    DistanceProblem near = chains;
    std::get<Matrix<Rational>>(near.cost)(i, i) += shift;
    add(condition, genuine_distance(near), chains);
  }

  void other_problem() {
    BridgeProblem near = kernel_problem;
    kernel_of(near)(i, i) += nudge();
    present("same-problem", genuine_bridge(near), kernel_problem);
  }
};

}  // namespace

Json::Array forged_cases() {
  Json::Array cases;
  for (std::size_t i = 0; i < kStates; ++i) Forger{i, cases}.forge_all();
  add_forged_distances(cases);
  return cases;
}

}  // namespace couplet::vectors
