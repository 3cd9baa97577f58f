// Exact optimal transport between two laws, for integer costs of any length. Pivots are chosen on the costs' leading
// bits wherever those decide them, and flows are machine integers wherever they fit.
#pragma once

#include <span>
#include <vector>

#include "src/transport/transport_simplex.hpp"

namespace couplet::bicausal {

/// The cost of the cell at position k is values[successors[k]].
struct CellCosts {
  std::vector<std::uint32_t> successors;
  /// (cost − offset) / 2^shift, cut to a whole number, for an offset and a shift that bring every cell within
  /// cost_bits.
  std::vector<double> coarse;
  /// Null if the shift is 0, so that `coarse` says everything.
  const Integer* values = nullptr;
  /// With null `values`, a tree is accepted once no reduced cost is below −slack. Above 0, it need not be optimal.
  double slack = 0;
  /// If not empty, the order in which to fill the cells of a first tree.
  std::vector<Cell> ranked;
};

/// One thread's workspace. A `tree` has |p| + |q| − 1 cells, leaves first; default cells mean that there is none yet.
class Transport {
 public:
  /// Makes `tree` an optimal basis, starting from it: it is none yet, or one for these laws. Returns whether it
  /// changed.
  bool optimise(const IntegerLaw& p, const IntegerLaw& q, const CellCosts& costs, std::span<Cell> tree);
  /// After `optimise`, and while its costs live: a `ranked` that suits other laws on the same states.
  [[nodiscard]] std::vector<Cell> ranked_cells() const {
    return (fits_ ? machine_.tree() : long_.tree()).ranked_cells();
  }
  /// Takes a feasible tree as it is.
  void load(const IntegerLaw& p, const IntegerLaw& q, std::span<const Cell> tree);

  // After either, the k-th cell of the tree carries the mass flow(k) / denominator().
  [[nodiscard]] const Integer& denominator() const { return denominator_; }
  [[nodiscard]] Integer flow(std::size_t k) const { return fits_ ? Integer(machine_flows_[k]) : long_flows_[k]; }
  [[nodiscard]] bool carries_mass(std::size_t k) const { return fits_ ? machine_flows_[k] != 0 : long_flows_[k] != 0; }
  void approximate_masses(std::span<double> masses) const;
  /// total ← Σ flow(k) · values[nodes[k]].
  void weigh(std::span<const std::uint32_t> nodes, const std::vector<Integer>& values, Integer& total) const;
  /// The same in machine integers, if the flows fit them. Returns whether they do.
  bool weigh(std::span<const std::uint32_t> nodes, std::span<const std::int64_t> values, Integer& total) const;

 private:
  template <class Use>
  void with_simplex(const IntegerLaw& p, const IntegerLaw& q, Use use);
  Cell magnify_doubtful(const SpanningTree& tree, const CellCosts& costs);
  void compute_potentials(const SpanningTree& tree, const CellCosts& costs);

  bool fits_ = true;
  Integer denominator_;
  TransportSimplex<std::int64_t> machine_;
  TransportSimplex<Integer> long_;
  std::vector<std::int64_t> machine_flows_;
  std::vector<Integer> long_flows_;

  CellCosts transposed_;
  std::vector<Cell> doubtful_;
  std::vector<Integer> potentials_;
  std::vector<Integer> reduced_;
  std::vector<double> magnified_;
};

}  // namespace couplet::bicausal
