// The valid problems for bridge and imf. A flag stands here only if the tests show that its mistake fails the case.
#include <fmt/format.h>

#include "proofs-check/vectors/case.hpp"
#include "src/problems/generators.hpp"
#include "src/problems/known_problems.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet::vectors {
namespace {

/// Calls add(heading, problem) for 3, 4 and 5 states in the shape of that name. Only the first may be certified.
void draw_bridges(const Heading& family, const auto& add) {
  for (const BridgeSize size : {BridgeSize{3, 1, 4}, BridgeSize{4, 2, 3}, BridgeSize{5, 3, 5}}) {
    const std::string name = fmt::format("{}-{}-states", family.name, size.states);
    Random random = random_for(name);
    add(Heading{name, family.flags, family.certified && size.states == 3}, random_bridge(family.name, size, random));
  }
}

Rational tenth_to_the(unsigned long exponent) { return power(fraction(1, 10), exponent); }

/// Four points on a line that drift to the right, at the cost (i − j)² + offset. The offset cancels in the optimum.
BridgeProblem points_on_a_line(const Rational& epsilon, long offset = 0) {
  const auto cost = [&](std::size_t i, std::size_t j) { return power(Rational(i) - j, 2) + offset; };
  return {normalized({7, 5, 3, 2}), normalized({1, 3, 6, 9}), GibbsKernel{tabulate(4, 4, cost), epsilon}};
}

/// A kernel whose scale, which cancels in the optimum, is 10^−decades.
BridgeProblem faint_kernel(unsigned long decades) {
  Matrix<Rational> kernel{{9, 2, 4}, {3, 7, 1}, {2, 6, 8}};
  for (Rational& entry : kernel.entries()) entry *= tenth_to_the(decades);
  return {normalized({2, 3, 2}), normalized({5, 2, 4}), StaticKernel{std::move(kernel)}};
}

/// Three states that each leave with a probability near 10^−decades, though the marginals make them.
BridgeProblem sticky_states(unsigned long decades) {
  const auto row = [&](std::size_t i) {
    std::vector<Rational> law(3);
    law[(i + 1) % 3] = tenth_to_the(decades) * (i + 1);
    law[(i + 2) % 3] = tenth_to_the(decades) * (2 * i + 5);
    law[i] = 1 - sum(law);
    return law;
  };
  return {normalized({6, 3, 1}), normalized({1, 2, 4}), MarkovReference{Transitions{{stochastic_matrix(3, row)}}, 2}};
}

/// Each marginal gives one state the mass 10^−decades.
BridgeProblem faint_marginals(unsigned long decades) {
  const Rational faint = tenth_to_the(decades);
  BridgeProblem problem = sticky_states(2);
  problem.mu = {fraction(1, 4), fraction(3, 4) - faint, faint};
  problem.nu = {faint, fraction(1, 2), fraction(1, 2) - faint};
  return problem;
}

/// K is nearly triangular and the marginals are equal, so alternate scaling closes in on the optimum only as 1/sweeps.
BridgeProblem nearly_triangular(unsigned long decades) {
  return {uniform_law(2), uniform_law(2), StaticKernel{{{1, 1}, {tenth_to_the(decades), 1}}}};
}

BridgeProblem csbm_gaussian_at(long hundredths, std::size_t states, std::size_t interior_times, std::size_t repeat) {
  return csbm_problem({Family::Kind::gaussian, fraction(hundredths, 100)}, states, interior_times, repeat);
}

}  // namespace

Json::Array bridge_cases() {
  const std::vector<Heading> families = {
      {"dense", "transposed-index duplicated-index single-precision", kCertified},
      {"peaked", "transposed-index duplicated-index"},
      {"tied", "off-by-one"},
      {"equal-rows", "single-precision"},
      {"point-mass", "zero-mass", kCertified},
      {"zero-marginals", "zero-mass", kCertified},
      {"sparse-steps", "transposed-index duplicated-index ignored-repeat"},
      {"blocks", "transposed-index duplicated-index"},
      {"uniform-family", "off-by-one", kCertified},
      {"gaussian-family", "off-by-one", kCertified},
      {"kernel", "transposed-index single-precision", kCertified},
      {"rank-one", "single-precision", kCertified},
      {"cost", "transposed-index single-precision", kCertified},
      {"empty-states", "zero-mass"},
      {"small-epsilon", "underflow epsilon-in-log early-stopping"},
      {"assignment", "epsilon-in-log early-stopping"},
      {"sparse-kernel", "transposed-index", kCertified},
      {"forced-zeros", "transposed-index", kCertified},
      {"forbidden-moves", "transposed-index", kCertified},
      {"clusters", "single-precision", kCertified},
      {"point-clouds", "transposed-index", kCertified},
  };
  Json::Array cases;
  const auto add = [&](const Heading& heading, const BridgeProblem& problem) {
    cases.push_back(bridge_case(heading, problem));
  };
  for (const Heading& family : families) draw_bridges(family, add);
  add({"line-epsilon-1e-2", "epsilon-in-log early-stopping"}, points_on_a_line(tenth_to_the(2)));
  add({"line-epsilon-1e-3", "underflow epsilon-in-log early-stopping"}, points_on_a_line(tenth_to_the(3)));
  add({"line-costs-above-800", "underflow epsilon-in-log", kCertified}, points_on_a_line(1, 800));
  add({"line-costs-below-minus-800", "overflow"}, points_on_a_line(1, -810));
  add({"kernel-near-1e-20", "epsilon-in-log"}, faint_kernel(20));
  add({"kernel-near-1e-400", "underflow epsilon-in-log", kCertified}, faint_kernel(400));
  add({"sticky-1e-25", "early-stopping"}, sticky_states(25));
  add({"mass-1e-20", "transposed-index"}, faint_marginals(20));
  add({"mass-1e-400", "zero-mass"}, faint_marginals(400));
  add({"nearly-triangular-1e-6", "early-stopping", kCertified}, nearly_triangular(6));
  add({"nearly-triangular-1e-10", "early-stopping"}, nearly_triangular(10));
  add({"csbm-uniform-8-states", "ignored-repeat off-by-one"}, csbm_problem(csbm_uniform(), 8));
  add({"csbm-gaussian-8-states", "epsilon-in-log early-stopping ignored-repeat"}, csbm_gaussian_at(5, 8, 10, 10));
  return cases;
}

Json::Array imf_cases() {
  const std::vector<Heading> families = {
      {"dense", "transposed-index duplicated-index reversed-kl single-precision", kCertified},
      {"peaked", "transposed-index duplicated-index reversed-kl"},
      {"tied", "off-by-one reversed-kl", kCertified},
      {"equal-rows", "single-precision"},
      {"point-mass", "zero-mass"},
      {"zero-marginals", "zero-mass", kCertified},
      {"initial-coupling", "ignored-start zero-mass", kCertified},
      {"sparse-steps", "transposed-index duplicated-index ignored-repeat"},
      {"blocks", "transposed-index duplicated-index reversed-kl"},
      {"uniform-family", "off-by-one", kCertified},
      {"gaussian-family", "off-by-one reversed-kl", kCertified},
  };
  Json::Array cases;
  const auto add = [&](const Heading& heading, const BridgeProblem& problem, std::size_t iterations = 3) {
    cases.push_back(imf_case(heading, problem, iterations));
  };
  for (const Heading& family : families) draw_bridges(family, add);
  const Rational half = fraction(1, 2);
  const Transitions ring{{{{half, half, 0}, {0, half, half}, {fraction(1, 3), 0, fraction(2, 3)}}}};
  add({"zeros-in-the-steps", "transposed-index", kCertified},
      {normalized({6, 3, 1}), normalized({1, 2, 4}), MarkovReference{ring, 2}});
  const auto add_with_transitions = [&](const Heading& heading, const BridgeProblem& problem) {
    cases.push_back(imf_case(heading, problem, 2, true));
  };
  add_with_transitions({"transitions-with-zeros", "transposed-index"},
                       {normalized({6, 3, 1}), normalized({1, 2, 4}), MarkovReference{ring, 2}});
  add_with_transitions({"transitions-sticky", "transposed-index"}, sticky_states(2));
  add_with_transitions({"transitions-gaussian", "reversed-kl"}, csbm_gaussian_at(60, 4, 2, 1));
  add({"sticky-1e-6", "reversed-kl transposed-index"}, sticky_states(6), 10);
  add({"sticky-1e-25", "epsilon-in-log early-stopping"}, sticky_states(25), 10);
  add({"mass-1e-20", "transposed-index"}, faint_marginals(20));
  add({"mass-1e-400", "zero-mass"}, faint_marginals(400));
  add({"csbm-uniform-8-states", "ignored-repeat off-by-one reversed-kl"}, csbm_problem(csbm_uniform(), 8), 10);
  add({"csbm-uniform-50-states", "ignored-repeat off-by-one reversed-kl"}, csbm_problem(csbm_uniform()));
  add({"csbm-gaussian-6-states", "epsilon-in-log reversed-kl"}, csbm_gaussian_at(15, 6, 2, 1), 10);
  add({"csbm-gaussian-8-states", "epsilon-in-log ignored-repeat"}, csbm_gaussian_at(10, 8, 4, 3), 10);
  add({"csbm-gaussian-50-states", "ignored-repeat off-by-one reversed-kl"}, csbm_problem(csbm_gaussian()));
  add({"csbm-gaussian-50-states-alpha-0.02", "epsilon-in-log ignored-repeat"}, csbm_gaussian_at(2, 50, 10, 10));
  return cases;
}

}  // namespace couplet::vectors
