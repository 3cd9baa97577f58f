
#include <algorithm>
#include <bit>

#include "proofs-check/certificates/certificate.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/imf/exact_iteration.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

/// By how much the checker's enclosures are to be narrower than the solver's.
constexpr Bits kSpareBits = 64;

Json trace_claims(const ImfRun& run, const Printer& print) {
  Json claims;
  claims.set("optimum", json_rows(run.optimum, print));
  claims.set("last_coupling", json_rows(run.last_coupling, print));
  claims.set("constants", Json::object({{"epsilon_q", print(run.constants.epsilon_q)},
                                        {"m", print(run.constants.m)},
                                        {"kappa", print(run.constants.kappa)}}));
  claims.set("iterates", json_list(run.iterates, [&](const ImfIterate& iterate) {
               Json node = divergences_json(iterate, print);
               if (iterate.coupling) node.set("coupling", json_rows(*iterate.coupling, print));
               return node;
             }));
  return claims;
}

/// The first k with f(p_k) = 0, from which on the iteration stands still.
std::optional<std::size_t> first_optimal_iterate(const ImfRun& run) {
  const auto first = std::ranges::find_if(run.iterates, [](const ImfIterate& x) { return certainly_zero(x.kl); });
  return first == run.iterates.end() ? std::nullopt : std::optional(first->k);
}

/// π*, if some claim rests on its being rational.
std::optional<RationalMatrix> rational_optimum(const BridgeProblem& problem, const ImfRun& run) {
  if (std::ranges::all_of(run.optimum.entries(), [](const Real& x) { return x.exact() || certainly_zero(x); })) {
    return tabulate(run.optimum.rows(), run.optimum.columns(), [&](std::size_t i, std::size_t j) {
      return certainly_zero(run.optimum(i, j)) ? Rational() : *run.optimum(i, j).exact();
    });
  }
  const std::optional<std::size_t> k = first_optimal_iterate(run);
  if (!k) return std::nullopt;
  return *k == 0 ? imf::initial_coupling(problem) : imf::run_exactly(problem, *k).couplings.at(*k);
}

/// −log2 of the smallest divergence that is not 0. The checker sums terms of size 1 to reach it.
Bits divergence_bits(const ImfRun& run) {
  double bits = 0;
  for (const ImfIterate& iterate : run.iterates) {
    for (const Real& value : {iterate.kl, iterate.kl_reverse.value_or(0), iterate.kl_half_step.value_or(0)}) {
      if (!certainly_zero(value)) bits = std::max(bits, -approximate_log2(value));
    }
  }
  require_within(Limit::precision_bits, bits, "the certificate");
  return static_cast<Bits>(bits);
}

}  // namespace

Json divergences_json(const ImfIterate& iterate, const Printer& print) {
  Json node = Json::object({{"k", iterate.k}, {"kl", print(iterate.kl)}});
  if (iterate.kl_reverse) node.set("kl_reverse", print(*iterate.kl_reverse));
  if (iterate.kl_half_step) node.set("kl_half_step", print(*iterate.kl_half_step));
  return node;
}

Json imf_certificate(const BridgeProblem& problem, const ImfRun& run, int digits, const Printer& print) {
  const Bits accuracy = std::max(run.precision.absolute, divergence_bits(run) + bits_for_digits(digits)) + kSpareBits;
  // An iteration multiplies relative widths by about 2N + 2.
  const auto loss =
      static_cast<Bits>(run.iterates.size() * std::bit_width(2 * markov_reference(problem).interior_times + 2));
  const std::optional<RationalMatrix> optimum = rational_optimum(problem, run);
  Json hints =
      optimum ? optimum_hints(problem, *optimum, accuracy + loss) : optimum_hints(problem, accuracy, accuracy + loss);
  // Exact constants come with exact iterates. Otherwise rationals are needed only to reach an exact zero.
  const std::optional<std::size_t> first_optimal = first_optimal_iterate(run);
  if (run.last_coupling(0, 0).exact() != nullptr) {
    hints.set("exact_through", run.iterates.size() - 1);
  } else if (first_optimal && (*first_optimal > 0 || !is_evidently_independent(problem))) {
    hints.set("exact_through", *first_optimal);
  }
  return certificate_of("imf", problem_to_json(problem, WrittenFor::certificate), trace_claims(run, print),
                        std::move(hints), 2);
}

}  // namespace couplet
