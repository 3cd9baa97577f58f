// The one driver of IMF. It runs at whatever precision gives every result its digits and satisfies the observer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "src/imf/view.hpp"

namespace couplet {

struct ImfOptions {
  std::optional<std::size_t> iterations{};  ///< K; by default 20, or 2 if exact
  bool exact = false;                       ///< also iterate in rationals, and give the rational results exactly
  bool iterates = false;                    ///< keep every π_k and its transitions
  bool sharp_rate = false;                  ///< also enclose λ, and give what it proves
  Rational tolerance = 1 / power(10, 20);   ///< for the sharp rate's count of iterations
};

struct ImfIterate {
  std::size_t k = 0;
  Real kl;                                  ///< f(p_k)
  std::optional<Real> kl_reverse{};         ///< KL(p*‖p_k), where finite
  std::optional<Real> kl_half_step{};       ///< f(p_{k+1/2}), for k < K
  std::optional<Matrix<Real>> coupling{};   ///< π_k, if asked for
  std::vector<Matrix<Real>> transitions{};  ///< with it: P_0, …, P_N of its Markov projection. A row with no mass is 0
};

/// With zeros in the steps, IMF need not reach the optimum.
struct ImfStall {
  std::size_t k = 0;       ///< the iterate from which it shows
  bool is_proved = false;  ///< otherwise it is read off the last decrements
  std::string reason;
  bool stands_still = false;  ///< by the end of the run
};

struct ImfRun {
  imf::Constants constants;
  Real stopping_rate;
  Matrix<Real> optimum;
  Matrix<Real> last_coupling;
  std::vector<ImfIterate> iterates;          ///< k = 0, …, K
  std::optional<imf::SharpRate> sharp_rate;  ///< if the options or the observer asked for it
  std::optional<ImfStall> stall;             ///< if the run stays short of the optimum
  imf::Precision precision;                  ///< that sufficed
  std::string stopped;  ///< if not empty: the limit or the interruption that ended the run before K
};

namespace imf {
/// Is shown the iterations from k = 0 on, and again from k = 0 whenever the precision rises. It returns false to ask
/// for more bits, which it gets if the limits allow. A view may be kept.
using Observer = std::function<bool(const IterationView&)>;
}  // namespace imf

/// Each f, constant and entry has `digits`. N = 0 is accepted, for the audit to show what then fails.
/// Throws LimitError if not even p_0 could be certified.
ImfRun solve_imf(const BridgeProblem& problem, const ImfOptions& options, int digits,
                 const imf::Observer& observe = {});

/// Throws InputError unless the reference is a Markov process with N ≥ 1.
void require_interior_time(const BridgeProblem& problem);

}  // namespace couplet
