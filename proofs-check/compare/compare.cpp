#include "proofs-check/compare/compare.hpp"

#include "proofs-check/compare/graders.hpp"
#include "src/base/arithmetic_scope.hpp"

namespace couplet {
namespace {

/// An entry that is still undecided at this multiple of the first digits lies, in all likelihood, on the boundary.
constexpr int kMostDigitsFactor = 32;

}  // namespace

Comparison compare_output(const Problem& problem, const Json& output, const Origin& origin,
                          const CompareOptions& options, int digits) {
  const ArithmeticScope arithmetic;
  if (options.tolerance.rtol < 0 || options.tolerance.atol.value_or(0) < 0) {
    throw InputError("rtol and atol: a tolerance cannot be negative; give a number such as 1e-6, or 0");
  }
  const auto* bridge = std::get_if<BridgeProblem>(&problem);
  const auto* distance = std::get_if<DistanceProblem>(&problem);
  const compare::Output yours(output, origin, bridge != nullptr ? "optimum" : "distance");
  // Enough to resolve the tolerance.
  const Rational& rtol = options.tolerance.rtol;
  const int first =
      rtol == 0 ? digits : std::max(digits, 4 - static_cast<int>(approximate_log2(Real(rtol)) * std::log10(2.0)));
  for (digits = first;; digits *= 2) {
    const bool is_last = digits / kMostDigitsFactor >= first;
    compare::Gradebook book(yours, options, {options.tolerance, digits, is_last});
    if (bridge != nullptr) {
      compare::grade_bridge_output(*bridge, book);
    } else {
      compare::grade_distance_output(*distance, digits == first, book);
    }
    if (book.is_empty()) {
      formats::refuse(origin.name, "there is nothing to grade; give at least one of {}",
                      bridge != nullptr ? "optimum, iterates, last_coupling and constants"
                                        : "distance, total_cost, pairs, coupling_kernel, occupancy and estimate");
    }
    if (book.mark() != compare::Mark::undecided || is_last) return std::move(book).close();
  }
}

}  // namespace couplet
