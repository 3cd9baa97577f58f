// Version 2: the cuts of a forest. Let p = diag(u) K diag(v) inside each tree. Adding to each edge e what its cut
// lacks, δ_e p_e, gives a coupling. If that is positive, then p/ρ ≤ π* ≤ p ρ, for ρ = Π max(1 + δ_e, 1/(1 + δ_e)).
#include <numeric>

#include "check.hpp"

namespace checker {
namespace {

using std::size_t;

Real square_root(const Real& x) { return increasing(mpfr_sqrt, x); }

class CutCheck {
 public:
  CutCheck(const BridgeProblem& problem, const Matrix& kernel, const Cuts& cuts, bool exactly)
      : problem_(problem), kernel_(kernel), cuts_(cuts), rows_(problem.mu.size()), mass_(problem.mu) {
    mass_.insert(mass_.end(), problem.nu.begin(), problem.nu.end());
    for (size_t s = 0; s < mass_.size(); ++s)
      scaling_.push_back(mass_[s] > 0 ? from_literal(cuts.scaling[s], exactly) : rational(0));
  }

  Bounds bounds() {
    check_levels();
    check_forest();
    Matrix p = tabulate(rows_, problem_.nu.size(),
                        [&](size_t i, size_t j) { return root_[i] == root_[rows_ + j] ? scaled(i, j) : rational(0); });
    const Real rho = spread(p);
    Real loose = rational(0);
    for_each_move([&](size_t i, size_t j) {
      if (root_[i] != root_[rows_ + j]) loose = loose + scaled(i, j) * rho;
    });
    const Matrix zeros(rows_, std::vector<Real>(problem_.nu.size(), rational(0)));
    Bounds result{zeros, zeros, problem_.form == "cost" ? regularized_cost(rho, loose) : Real()};
    const Real reach = square_root(loose);
    for_each_move([&](size_t i, size_t j) {
      Real &lower = result.lower[i][j] = p[i][j] / rho, &upper = result.upper[i][j] = p[i][j] * rho;
      if (certainly_zero(loose)) return;
      const Real least = max(square_root(lower) - reach, rational(0));
      const Real most = square_root(root_[i] == root_[rows_ + j] ? upper : loose) + reach;
      lower = least * least;
      upper = most * most;
    });
    return result;
  }

 private:
  [[nodiscard]] bool has_masses(size_t i, size_t j) const { return mass_[i] > 0 && mass_[rows_ + j] > 0; }
  [[nodiscard]] Real scaled(size_t i, size_t j) const { return scaling_[i] * kernel_[i][j] * scaling_[rows_ + j]; }
  [[nodiscard]] std::pair<size_t, size_t> entry_of(size_t edge) const {
    const auto [child, parent] = cuts_.tree[edge];
    return {std::min(child, parent), std::max(child, parent) - rows_};
  }

  // The moves inside a level that may be allowed. Every coupling is 0 elsewhere.
  void for_each_move(const auto& visit) const {
    for (size_t i = 0; i < rows_; ++i)
      for (size_t j = 0; j < problem_.nu.size(); ++j)
        if (has_masses(i, j) && cuts_.levels[i] == cuts_.levels[rows_ + j] &&
            is_allowed(problem_, kernel_, i, j) != Truth::no)
          visit(i, j);
  }

  void check_levels() const {
    for (size_t i = 0; i < rows_; ++i) {
      for (size_t j = 0; j < problem_.nu.size(); ++j) {
        if (!has_masses(i, j) || cuts_.levels[i] <= cuts_.levels[rows_ + j]) continue;
        const Truth allowed = is_allowed(problem_, kernel_, i, j);
        require(kLevelOrder, allowed == Truth::unknown ? allowed : truth(allowed == Truth::no), {"kernel", {i, j}});
      }
    }
  }

  void check_forest() {
    surplus_ = mass_;
    for (size_t s = rows_; s < mass_.size(); ++s) surplus_[s] = -mass_[s];
    std::vector<bool> was_child(mass_.size());
    for (size_t e = 0; e < cuts_.tree.size(); ++e) {
      const auto [child, parent] = cuts_.tree[e];
      const auto [i, j] = entry_of(e);
      require(kTreeOrder, truth(!was_child[child] && !was_child[parent]), {"tree", {e}});
      require(kTreeEdge,
              std::min(truth(cuts_.levels[child] == cuts_.levels[parent]), is_allowed(problem_, kernel_, i, j)),
              {"tree", {e}});
      was_child[child] = true;
      surplus_[parent] += surplus_[child];
    }
    for (size_t s = 0; s < mass_.size(); ++s)
      require(kTreeBalanced, truth(was_child[s] || surplus_[s] == 0), {"state", {s}});
    root_.resize(mass_.size());
    std::iota(root_.begin(), root_.end(), 0);
    for (auto edge = cuts_.tree.rbegin(); edge != cuts_.tree.rend(); ++edge) root_[edge->first] = root_[edge->second];
  }

  // Adds what one row of p carries out of each child's subtree, and into it. Nothing is subtracted, so a light cut is
  // as accurate as a heavy one.
  void add_crossings(size_t row, const std::vector<Real>& p, std::vector<Real>& out, std::vector<Real>& in) const {
    std::vector<Real> sum(rows_, rational(0));
    sum.insert(sum.end(), p.begin(), p.end());
    std::vector<bool> holds_row(mass_.size());
    holds_row[row] = true;
    for (size_t e = 0; e < cuts_.tree.size(); ++e) {
      const auto [child, parent] = cuts_.tree[e];
      if (holds_row[child]) holds_row[parent] = true;
      if (holds_row[child] || certainly_zero(sum[child])) continue;
      in[e] = in[e] + sum[child];
      sum[parent] = sum[parent] + sum[child];
    }
    // From the root down to the row, `sum` gathers all that lies outside the next subtree.
    for (size_t e = cuts_.tree.size(); e-- > 0;) {
      const auto [child, parent] = cuts_.tree[e];
      if (!holds_row[child]) continue;
      out[e] = out[e] + sum[parent];
      sum[child] = sum[child] + sum[parent];
    }
  }

  // ρ.
  [[nodiscard]] Real spread(const Matrix& p) const {
    std::vector<Real> out(cuts_.tree.size(), rational(0)), in = out;
    for (size_t i = 0; i < rows_; ++i) add_crossings(i, p[i], out, in);
    const Real one = rational(1);
    Real rho = one;
    for (size_t e = 0; e < cuts_.tree.size(); ++e) {
      const size_t child = cuts_.tree[e].first;
      const auto [i, j] = entry_of(e);
      const Real corrected = p[i][j] + (child < rows_ ? rational(surplus_[child]) + in[e] - out[e]
                                                      : rational(-surplus_[child]) + out[e] - in[e]);
      require(kCutPositive, positive(corrected), {"tree", {e}});
      if (positive(corrected) != Truth::yes) continue;
      Real factor = max(one, max(corrected / p[i][j], p[i][j] / corrected));
      if (equal(factor, one) != Truth::yes) factor.exact.reset();  // it would only grow
      rho = rho * factor;
    }
    return rho;
  }

  // Σ μ a + Σ ν b + ε (Σ μ ln(u/μ) + Σ ν ln(v/ν) + Σ π* ln(π*/p)).
  [[nodiscard]] Real regularized_cost(const Real& rho, const Real& loose) const {
    Real sum = between(rational(0) - (log(rho) + loose), log(rho));
    mpq_class shift;
    for (size_t s = 0; s < mass_.size(); ++s) {
      if (mass_[s] > 0) sum = sum + rational(mass_[s]) * log(scaling_[s] / rational(mass_[s]));
      if (!cuts_.shifts.empty()) shift += mass_[s] * cuts_.shifts[s];
    }
    return rational(shift) + rational(problem_.parameter) * sum;
  }

  const BridgeProblem& problem_;
  const Matrix& kernel_;
  const Cuts& cuts_;
  size_t rows_;
  Vector mass_;                // μ and then ν
  Vector surplus_;             // μ(A) − ν(A), for each state's subtree A
  std::vector<Real> scaling_;  // 0 where there is no mass
  std::vector<size_t> root_;   // of each state's tree
};

}  // namespace

Bounds check_cuts(const BridgeProblem& problem, const Matrix& kernel, const Cuts& cuts, bool exactly) {
  return CutCheck(problem, kernel, cuts, exactly).bounds();
}

}  // namespace checker
