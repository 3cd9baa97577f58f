// Guesses the potentials, and the t and Λ of each, that make one pair's bracket small. Nothing here is trusted.
#pragma once

#include "src/distance/balls.hpp"

namespace couplet::bicausal {

/// One thread's workspace.
class CoverGuess {
 public:
  /// The table bounds sign · D from above. For the upper end any coupling serves, so it may keep the trees as they are.
  CoverGuess(const PairValues& table, int sign, bool keeps_trees = false)
      : table_(table), sign_(sign), keeps_trees_(keeps_trees) {}

  /// Roughly the bracket of the best step that it finds. `tree` is a basis between the two centres, kept from the last
  /// sweep, and empty if one has no centre.
  double bracket(const Ball& p, const Ball& q, std::span<Cell> tree);

  // After `bracket`: that step. If it has cells they are those of the tree, whose flows are in `transport`.
  [[nodiscard]] const ConfidenceProof::Step& step() const { return best_; }
  [[nodiscard]] const Transport& transport() const { return transport_; }

 private:
  using Potential = ConfidenceProof::Potential;

  void try_coupling(std::span<Cell> tree);
  void try_conceding(std::size_t side);
  void try_constant();
  void lower_onto_table(std::size_t side);
  void cover_the_unseen();
  void keep_if_best(double slack);

  const PairValues& table_;
  int sign_;
  bool keeps_trees_;
  std::array<const Ball*, 2> balls_{};
  Transport transport_;
  CellCosts costs_;
  std::vector<std::int64_t> seen_;  ///< the table on the two centres' states, row by row
  std::vector<double> flows_;
  std::array<std::vector<double>, 2> sigma_;
  ConfidenceProof::Step trial_;
  ConfidenceProof::Step best_;
  double least_ = 0;
};

}  // namespace couplet::bicausal
