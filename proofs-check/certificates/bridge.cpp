
#include <algorithm>

#include "proofs-check/certificates/certificate.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/problem_writer.hpp"
#include "src/numeric/kernels/limb_kernels.hpp"
#include "src/numeric/matrix_algebra.hpp"

namespace couplet {
namespace {

/// By how much the checker's rounding errors, and those of the hints, are to be smaller than the solver's.
constexpr Bits kGuardBits = 64;

Json fraction_list(const std::vector<Rational>& numbers) {
  return json_list(numbers, [](const Rational& x) { return to_string(x); });
}

Json independent_hints(Bits precision) {
  return Json::object({{"precision", precision + kGuardBits}, {"independent", true}});
}

/// Any positive u and v may be hinted, so they are rounded to decimals.
Json enclosing_hints(const OptimumWitness& witness, Bits precision) {
  const int digits = static_cast<int>((witness.scaling.precision() + kGuardBits) * 302 / 1000);
  const auto decimal = [&](std::size_t s) { return print_outward(witness.scaling.centre(s, 0), digits).lo; };
  return cut_hints(witness, precision, json_array(witness.scaling.rows(), decimal), witness.shifts);
}

Json exact_hints(const OptimumWitness& witness, const ExactScaling& exact, Bits precision) {
  return cut_hints(witness, precision, fraction_list(exact.scaling), exact.shifts);
}

Optimum optimum_of_steps(const BridgeProblem& problem, Bits accuracy) {
  return certified_optimum([&](Bits bits) { return endpoint_kernel(problem, bits); }, problem.mu, problem.nu, accuracy,
                           spare_bits_for_checker(problem));
}

}  // namespace

Json cut_hints(const OptimumWitness& witness, Bits precision, Json scaling, const std::vector<Rational>& shifts) {
  Json hints = Json::object({{"precision", std::max(precision, witness.scaling.precision()) + kGuardBits}});
  hints.set("levels", json_list(witness.levels));
  hints.set("scaling", std::move(scaling));
  if (!shifts.empty()) hints.set("shifts", fraction_list(shifts));
  hints.set("tree", json_list(witness.tree, [](const auto& edge) { return Json::Array{edge.child, edge.parent}; }));
  return hints;
}

Bits spare_bits_for_checker(const BridgeProblem& problem) {
  return bits_to_count(problem.mu.size() * problem.nu.size()) + 2;
}

Json optimum_hints(const BridgeProblem& problem, Bits accuracy, Bits precision) {
  return enclosing_hints(optimum_of_steps(problem, accuracy).witness, precision);
}

Json optimum_hints(const BridgeProblem& problem, const RationalMatrix& optimum, Bits precision) {
  if (is_evidently_independent(problem)) return independent_hints(precision);
  std::optional<RationalMatrix> kernel = exact_endpoint_kernel(problem);
  if (!kernel) kernel = chain_product(std::span<const RationalMatrix>(exact_reference_steps(problem)));
  const Optimum rough = optimum_of_steps(problem, 2);
  return exact_hints(rough.witness, exact_scaling(problem, *kernel, rough, optimum).value(), precision);
}

Json bridge_certificate(const BridgeProblem& problem, const BridgeResult& result, Json claims) {
  Json hints = is_evidently_independent(problem) ? independent_hints(result.coupling.precision())
               : result.exact                    ? exact_hints(result.witness, result.exact_scaling, 0)
                                                 : enclosing_hints(result.witness, 0);
  if (result.exact) hints.set("exact_through", 0);
  return certificate_of("bridge", problem_to_json(problem, WrittenFor::certificate), std::move(claims),
                        std::move(hints), 2);
}

}  // namespace couplet
