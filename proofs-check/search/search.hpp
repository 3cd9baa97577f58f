// The search for a trial that refutes a claim with one constant changed. It draws random starts from a space, climbs
// from the best by mutating its genes, and starts afresh when that stalls. It holds no answer for any constant.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "proofs-check/search/spaces.hpp"
#include "proofs-check/search/trial.hpp"
#include "src/base/errors.hpp"

namespace couplet {

struct SearchRequest {
  Claim claim;
  Space space = nullptr;
  /// May throw LimitError, and the trial is then passed over. `digits` suffice for the closeness.
  std::function<Judge(const Trial&, int digits)> judge_of;
  std::size_t constant = 0;  ///< an index into the claim's constants
  Rational goal;             ///< the search ends once it refutes this value
  Bits closeness = 20;       ///< it resolves values down to a relative 2^−closeness from the goal
  bool insists = false;      ///< else it is content to come that close
  double work = 0;           ///< in evaluations of a point with short numbers; other trials count for more
  std::uint64_t seed = 0;
  std::optional<double> depth{};  ///< the largest gene; by default it grows with the work and the closeness
};

struct Refutation {
  Rational value;  ///< the weakest that was refuted: the goal, or a short decimal
  Trial trial;
};

struct SearchResult {
  std::optional<Refutation> best{};
  std::uint64_t evaluations = 0;
};

/// What `attempt` gives, or an empty value if it passes a limit. An interruption goes through.
template <class Attempt>
auto within_limits(Attempt attempt) -> decltype(attempt()) {
  try {
    return attempt();
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError&) {
    return {};
  }
}

/// It depends on the request alone. After an interruption it returns the best so far.
SearchResult search(const SearchRequest& request);

/// Follows simpler_trials for as long as one is still a witness, within a fixed number of attempts or until
/// interrupted.
Trial shrunk(Trial trial, const std::function<bool(const Trial&)>& is_witness);

}  // namespace couplet
