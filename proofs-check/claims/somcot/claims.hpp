// The claims about SOMCOT. docs/mathematics/somcot.md states and derives each.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "proofs-check/claims/claim.hpp"
#include "src/somcot/driver.hpp"

namespace couplet::somcot {

Claim proposition1();
Claim lemma2();
Claim lemma2_sharp();
/// Its radii are constants over h, so the radius h/6 is the constant h²/6.
Claim lemma1();

/// Those four.
std::vector<Claim> point_claims();

/// A point on which Proposition 1 says something definite.
struct Specimen {
  std::string name;
  PointView view;
};

/// A history-dependent coupling, a solution found without the kernels and, where the chains allow one, a coupling
/// that looks ahead. None without kernels.
std::vector<Specimen> proposition1_specimens(const Instance& instance);

/// The true iterates of the first `rounds` rounds.
struct RegretView {
  const PointView& average;  ///< a point next to their average
  Rational average_error;    ///< its ℓ1 distance from it, over μ and λ
  std::uint64_t rounds;
  Steps steps;
  const Plays& sampled;   ///< under the gradients that were used
  const Plays* expected;  ///< under the true gradients; null without kernels
};

Claim regret();

/// The end of a run.
struct RunView {
  PairGrid shape;
  Rational h;
  std::uint64_t rounds = 0;
  Rational delta;
  std::optional<Real> error;  ///< |⟨μ̄,c⟩ − d| for the scaled cost; unknown without kernels
  bool theorem_steps = true;
  bool possible_samples = true;  ///< ν gives each of them a positive mass
  bool given_samples = false;    ///< then nothing shows that they are independent draws from ν
  std::size_t batch = 1;
  int digits = 20;  ///< that the bound gets
};

Claim theorem1();

std::vector<Claim> all_claims();

/// The sides of any of them at a checkpoint that has its average. A claim about the regrets has none unless the plays
/// were kept, and one about the run has none before the last round.
std::vector<Check> sides_at(const CheckpointView& view, const Claim& claim);

}  // namespace couplet::somcot
