// IMF in exact rationals. The iterates grow by a factor of 2 to 20 or more in bits an iteration, so they serve for a
// few iterations.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/bridge/problem.hpp"
#include "src/imf/path_statistics.hpp"

namespace couplet::imf {

/// π_0: the problem's η, or μ ⊗ ν.
RationalMatrix initial_coupling(const BridgeProblem& problem);

struct ExactRun {
  Constants constants;
  std::vector<RationalMatrix> couplings;  ///< π_0, π_1, …
  std::vector<IterationFacts> facts;      ///< one fewer
  std::optional<RationalMatrix> optimum;  ///< π*, if an iterate reached it
  std::optional<Real> least_mass_optimum;
  std::string stopped;  ///< why there are fewer iterations than were asked for
};

/// It stops early, rather than late, if the growth so far shows that the last iterate would pass the limit on bits.
ExactRun run_exactly(const BridgeProblem& problem, std::size_t iterations);

/// The proved fact that the iteration stands still from p_{h/2} on. No enclosure can show that.
struct FixedPoint {
  std::size_t half_step = 0;  ///< the least such h
  bool is_optimal = true;     ///< it is so if the steps are positive and N ≥ 1
  bool operator==(const FixedPoint&) const = default;
};

/// p_0 = p*, if the problem's form shows it.
std::optional<FixedPoint> evident_fixed_point(const BridgeProblem& problem);

/// Nothing if there is none with h ≤ `last`, if the reference is irrational, or if finding out would take numbers of
/// more than `most_bits`. Of the optimum it reads only the zeros.
std::optional<FixedPoint> find_fixed_point(const BridgeProblem& problem, const PositiveMatrix& optimum,
                                           std::size_t last, Bits most_bits);

}  // namespace couplet::imf
