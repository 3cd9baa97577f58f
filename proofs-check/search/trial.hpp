// A trial is everything that claims are checked on: a problem, with the iterations, the point or the run.
// A trial that refutes a claim is a witness.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "proofs-check/claims/imf/claims.hpp"
#include "proofs-check/claims/somcot/claims.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/somcot/point.hpp"

namespace couplet {

struct Trial {
  Problem problem;
  /// Of IMF, or rounds of SOMCOT. None beside a point, or for a user's claim, which does with the problem what it
  /// likes.
  std::uint64_t iterations = 0;
  std::optional<somcot::Point> point{};  ///< μ and each λ(·|state) are laws
  // Of a SOMCOT run.
  std::uint64_t seed = 0;
  std::string steps = "theorem";
  bool true_iterates = true;  ///< else the average is the one computed in doubles, and regrets are not checked

  /// Null for two chains.
  [[nodiscard]] const BridgeProblem* bridge() const { return std::get_if<BridgeProblem>(&problem); }
  [[nodiscard]] const DistanceProblem& chains() const { return std::get<DistanceProblem>(problem); }
  [[nodiscard]] somcot::PairGrid shape() const { return {{chains().x.states, chains().y.states}}; }
};

/// Neighbours that are shorter to write down or to run. Following them always ends.
std::vector<Trial> simpler_trials(const Trial& trial);

// Claims are checked on a trial through the solvers' own drivers, at whatever precision decides them.

/// Both papers' claims and ours, as stated.
std::vector<Claim> every_claim();

/// Whether the claim says anything about trials of this kind.
bool concerns(const Claim& claim, const Trial& trial);

/// Those of the claims that concern it.
std::vector<Claim> claims_about(const Trial& trial, std::span<const Claim> claims);

/// It lists only the claims that concern the trial. Throws LimitError.
Ledger examine(const Trial& trial, std::span<const Claim> claims, int digits);

/// A trial's views, computed once, on which one claim is then checked cheaply with any values of its constants.
/// It belongs to one thread.
using Judge = std::function<std::vector<Check>(const Claim&)>;

/// Its precision decides the claim with the constants that it has here. With others a check may stay undecided.
Judge judge_of(const Claim& claim, const Trial& trial, int digits);

}  // namespace couplet
