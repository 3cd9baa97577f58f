#include "src/distance/guess/cover.hpp"

#include <algorithm>
#include <cmath>

namespace couplet::bicausal {
namespace {

constexpr int kMostNewtonSteps = 10;
constexpr double kSettledShare = 1e-3;
constexpr double kGreatestGap = 0x1p58;
constexpr std::int64_t kUnset = INT64_MIN;

double mean_under(const Ball& ball, const std::vector<std::int64_t>& values) {
  double mean = 0;
  for (std::size_t i = 0; i < values.size(); ++i) mean += ball.masses[i] * static_cast<double>(values[i]);
  return mean;
}

/// Means over a row, at the worse end of each [a − σ, a], where ψ(z) = Λ φ(u) and u = z/Λ.
struct Moments {
  double value = 0;      ///< of φ
  double slope = 0;      ///< of φ′
  double spent = 0;      ///< of u φ′ − φ, which is κ at the best Λ
  double curvature = 0;  ///< of (1 − u)² φ″
};

Moments moments(const Ball& ball, const std::vector<std::int64_t>& a, const std::vector<double>& sigma, double t,
                double scale) {
  const auto phi = [](double u) { return u * u * (3 - 2 * u) / (2 * (1 - u) * (3 - u)); };
  const double inverse = 1 / scale;
  Moments sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    double u = (static_cast<double>(a[i]) - t) * inverse;
    if (const double low = u - sigma[i] * inverse; u <= 0 || (low < -u && phi(low) > phi(u))) u = low;
    const double both = 1 / ((1 - u) * (3 - u));
    const double near = both * (3 - u);
    const double far = both * (1 - u);
    const double value = u * u * (1.5 - u) * both;
    const double slope = u * (9 + u * (-15 + u * (8 - u))) * both * both;
    sum.value += ball.masses[i] * value;
    sum.slope += ball.masses[i] * slope;
    sum.spent += ball.masses[i] * (u * slope - value);
    sum.curvature += ball.masses[i] * (near + 27 * far * far * far * (1 - u) * (1 - u)) / 2;
  }
  return sum;
}

/// Chooses t and Λ, and returns about Λκ + Σ F max ψ. That is convex. It moves the pole t + Λ as if `spent` fell with
/// the square of the pole's gap above the potential, and t by Newton's method, whose steps shrink at a kink.
double fit_pole(const Ball& ball, ConfidenceProof::Potential& a, const std::vector<double>& sigma) {
  const double radius = ball.rough_radius;
  const auto top = static_cast<double>(std::ranges::max(a.seen));
  double t = mean_under(ball, a.seen);
  double least = static_cast<double>(a.rest) - t;  // for Λ near 0
  for (std::size_t i = 0; i < sigma.size(); ++i) {
    least += ball.masses[i] * sigma[i];
    t -= ball.masses[i] * sigma[i] / 2;
  }
  a.centre = a.rest;
  a.scale = 1;
  double variance = 0;
  for (std::size_t i = 0; i < sigma.size(); ++i) {
    const double reach = std::abs(static_cast<double>(a.seen[i]) - sigma[i] / 2 - t) + sigma[i] / 2;
    variance += ball.masses[i] * reach * reach;
  }
  const double least_gap = static_cast<double>(a.rest) - top + 2;
  const double free_scale = std::sqrt(variance / (2 * radius));
  double gap = std::clamp(std::max(free_scale - (top - t), free_scale / 4), least_gap, kGreatestGap);
  double trust = 1;
  double last_slope = 0;
  for (int step = 0; step < kMostNewtonSteps && least > 1; ++step) {
    t = std::min(t, top + 0.9 * gap);
    const double scale = top + gap - t;
    const Moments sum = moments(ball, a.seen, sigma, t, scale);
    const double bonus = scale * (radius + sum.value);
    if (bonus < least) {
      least = bonus;
      a.centre = std::llround(t);
      a.scale = std::llround(scale) + 1;
    }
    const double slope = sum.spent - sum.slope - radius;
    const double move = -slope * scale / sum.curvature;
    const double next_gap =
        std::clamp(gap * std::sqrt(std::clamp(sum.spent / radius, 1e-2, 1e2)), least_gap, kGreatestGap);
    if (!(std::abs(slope * move) * trust > kSettledShare * bonus) && std::abs(next_gap - gap) < gap / 8) break;
    if (slope * last_slope < 0) trust /= 2;
    last_slope = slope;
    t += trust * std::clamp(move, -scale, scale / 2);
    gap = next_gap;
  }
  return least;
}

}  // namespace

double CoverGuess::bracket(const Ball& p, const Ball& q, std::span<Cell> tree) {
  balls_ = {&p, &q};
  least_ = INFINITY;
  for (const std::size_t side : {0, 1}) trial_.sides.at(side).seen.resize(balls_.at(side)->centre.size());
  if (!tree.empty()) try_coupling(tree);
  if (!p.is_known() && !q.is_free()) try_conceding(0);
  if (!q.is_known() && !p.is_free()) try_conceding(1);
  if (!p.is_known() && !q.is_known()) try_constant();
  return least_;
}

/// The least potential on this side's centre that covers the table together with the other side's.
void CoverGuess::lower_onto_table(std::size_t side) {
  std::vector<std::int64_t>& a = trial_.sides[0].seen;
  std::vector<std::int64_t>& b = trial_.sides[1].seen;
  std::ranges::fill(side == 0 ? a : b, kUnset);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::int64_t* row = &seen_[i * b.size()];
    std::int64_t own = a[i];
    if (side == 0) {
      for (std::size_t j = 0; j < b.size(); ++j) own = std::max(own, row[j] - b[j]);
      a[i] = own;
    } else {
      for (std::size_t j = 0; j < b.size(); ++j) b[j] = std::max(b[j], row[j] - own);
    }
  }
}

// The lower end takes the optimal plan's own potentials. For the upper end they lie above the table, so it halves the
// columns' maxima, which shares the table's variation between the sides, and then makes both tight.
void CoverGuess::try_coupling(std::span<Cell> tree) {
  const auto& [p, q] = balls_;
  std::vector<std::int64_t>& a = trial_.sides[0].seen;
  std::vector<std::int64_t>& b = trial_.sides[1].seen;
  seen_.clear();
  for (const std::uint32_t i : p->centre.states) {
    for (const std::uint32_t j : q->centre.states) seen_.push_back(table_.values()(i, j));
  }
  if (keeps_trees_) {
    transport_.load(p->centre, q->centre, tree);
  } else {
    costs_.coarse.resize(seen_.size());
    std::ranges::transform(seen_, costs_.coarse.begin(),
                           [&](std::int64_t v) { return static_cast<double>(sign_ * v); });
    transport_.optimise(p->centre, q->centre, costs_, tree);
  }
  trial_.cells.clear();
  for (const std::size_t side : {0, 1}) sigma_.at(side).assign(trial_.sides.at(side).seen.size(), 0);
  if (sign_ < 0) {
    std::ranges::fill(b, kUnset);
    a[tree.back().row] = 0;
    for (auto cell = tree.rbegin(); cell != tree.rend(); ++cell) {
      const std::int64_t value = seen_[cell->row * b.size() + cell->column];
      if (b[cell->column] == kUnset) b[cell->column] = value - a[cell->row];
      a[cell->row] = value - b[cell->column];
    }
    keep_if_best(0);
    return;
  }
  std::ranges::fill(a, 0);
  lower_onto_table(1);
  for (std::int64_t& entry : b) entry /= 2;
  lower_onto_table(0);
  lower_onto_table(1);
  flows_.resize(tree.size());
  transport_.approximate_masses(flows_);
  double all_slack = 0;
  for (std::size_t k = 0; k < tree.size(); ++k) {
    const auto [i, j] = tree[k];
    trial_.cells.push_back(i * b.size() + j);
    const double slack = flows_[k] * static_cast<double>(a[i] + b[j] - seen_[trial_.cells.back()]);
    if (!p->is_known()) sigma_[0][i] += slack / p->masses[i];
    if (!q->is_known()) sigma_[1][j] += slack / q->masses[j];
    all_slack += slack;
  }
  keep_if_best(all_slack);
}

/// Lets this side move wherever is worst, which suits a row that has few visits or none.
void CoverGuess::try_conceding(std::size_t side) {
  const Ball& other = *balls_.at(1 - side);
  std::vector<std::int64_t>& b = trial_.sides.at(1 - side).seen;
  const std::span<const std::int64_t> maxima = table_.maxima(side, *balls_.at(side));
  std::ranges::transform(other.centre.states, b.begin(), [&](std::uint32_t state) { return maxima[state]; });
  if (mean_under(other, b) >= least_) return;
  std::ranges::fill(trial_.sides.at(side).seen, 0);
  trial_.cells.clear();
  for (const std::size_t each : {0, 1}) sigma_.at(each).assign(trial_.sides.at(each).seen.size(), 0);
  keep_if_best(0);
}

void CoverGuess::try_constant() {
  const std::int64_t top = table_.maximum(*balls_[0], *balls_[1]);
  if (static_cast<double>(top) >= least_) return;
  least_ = static_cast<double>(top);
  best_ = {{Potential{top, 1, top, std::vector(balls_[0]->centre.size(), top)},
            Potential{0, 1, 0, std::vector<std::int64_t>(balls_[1]->centre.size())}}};
}

/// What two unseen successors need together goes to the side with the smaller ball.
void CoverGuess::cover_the_unseen() {
  for (const std::size_t side : {0, 1}) {
    Potential& own = trial_.sides.at(side);
    const std::vector<std::int64_t>& other = trial_.sides.at(1 - side).seen;
    own.rest = own.seen.empty() ? 0 : std::ranges::max(own.seen);
    if (balls_.at(side)->is_known()) continue;
    const std::span<const std::int64_t> maxima = table_.maxima(side, *balls_.at(side));
    for (std::size_t j = 0; j < other.size(); ++j)
      own.rest = std::max(own.rest, maxima[balls_.at(1 - side)->centre.states[j]] - other[j]);
  }
  const auto& [p, q] = balls_;
  if (p->is_known() || q->is_known()) return;
  const std::int64_t lacking = table_.maximum(*p, *q) - trial_.sides[0].rest - trial_.sides[1].rest;
  if (lacking <= 0) return;
  const bool to_x = q->is_free() || (!p->is_free() && p->rough_radius < q->rough_radius);
  trial_.sides.at(to_x ? 0 : 1).rest += lacking;
}

void CoverGuess::keep_if_best(double slack) {
  cover_the_unseen();
  double bracket = -slack;
  for (const std::size_t side : {0, 1}) {
    const Ball& ball = *balls_.at(side);
    Potential& a = trial_.sides.at(side);
    a.centre = 0;
    a.scale = 1;
    bracket += ball.is_free() ? static_cast<double>(a.rest) : mean_under(ball, a.seen);
    if (!ball.is_free() && !ball.is_known()) bracket += fit_pole(ball, a, sigma_.at(side));
  }
  if (bracket >= least_) return;
  least_ = bracket;
  best_ = trial_;
}

}  // namespace couplet::bicausal
