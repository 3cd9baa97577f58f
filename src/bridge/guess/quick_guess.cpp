// With the rows scaled to μ, the columns sum to some c, and a small change x of ln v changes c by H x, where
// H = diag(c) − pᵀ diag(1/μ) p. Both c and H x take one pass over the kernel. No function of libm is called, and sums
// have a fixed order, so the bits are the same on every processor.
#include <algorithm>
#include <deque>
#include <numeric>
#include <ranges>

#include "src/base/execution.hpp"
#include "src/base/instructions.hpp"
#include "src/bridge/guess/float_kernels.hpp"
#include "src/bridge/guess/guess.hpp"
#include "src/numeric/kernels/float128.hpp"

namespace couplet::optimum {
namespace {

using Floats = std::vector<double>;

constexpr Bits kDroppedExponent = -500;  // of an entry beside the largest of its row
constexpr double kWidestFactor = 1e30;   // past it v is absorbed into the kernel, as dropped entries might matter
constexpr double kLightestMass = 1e-40;
constexpr double kCloseEnough = 1e-13;
constexpr double kNearRounding = 1e-10;
constexpr double kLongestStep = 30;
constexpr double kCloseInPassing = 0.3;
constexpr Bits kWidestColdSpan = 2048;  // of the exponents of a kernel that is solved without a start from its root
constexpr Bits kFirstWarmSpan = 256;
constexpr Bits kWidestWarmSpan = Bits{1} << 40;
constexpr std::size_t kEntriesPerShare = 1 << 19;
constexpr std::size_t kMostShares = 16;
constexpr std::size_t kMostKnownDirections = 64;  // and so few that they cost less than a pass

/// e^x, to a relative error of about x³/25000.
double rough_exp(double x) {
  double rise = std::abs(x) / 64 * (1 + std::abs(x) / 128);
  for (int doubling = 0; doubling < 6; ++doubling) rise *= 2 + rise;
  return x < 0 ? 1 / (1 + rise) : 1 + rise;
}

/// A root of each entry, over 2^(its column's shift), as doubles that peak just below 1. Gives the row's shift.
Bits round_row(ShortRow<const PositiveMatrix> row, int roots, const Bits* shifts, std::span<double> rounded) {
  const auto exponent = [&](std::size_t j) {
    return row[j].mantissa == 0 ? kNoExponent : (row[j].exponent >> roots) - shifts[j];
  };
  Bits peak = kNoExponent;
  for (std::size_t j = 0; j < rounded.size(); ++j) peak = std::max(peak, exponent(j));
  for (std::size_t j = 0; j < rounded.size(); ++j) {
    // The bits of a double are nearly its logarithm, so shifting them takes a rough root.
    const auto spilt = static_cast<std::uint64_t>(row[j].exponent & ((Bits{1} << roots) - 1));
    const std::uint64_t fraction = (spilt << (52 - roots)) + (high_limb(row[j].mantissa) << 1 >> (12 + roots));
    const std::uint64_t bits = (static_cast<std::uint64_t>(exponent(j) - peak + 1022) << 52) + fraction;
    rounded[j] = std::bit_cast<double>(bits & -static_cast<std::uint64_t>(exponent(j) - peak >= kDroppedExponent));
  }
  return peak;
}

struct Direction {
  Floats direction;
  Floats image;      ///< under H
  double curvature;  ///< their product
};

class QuickGuess final : public Guess {
 public:
  QuickGuess(const PositiveMatrix& kernel, const Marginals& marginals)
      : n_(kernel.rows()), m_(kernel.columns()), kernel_(n_, m_), shifts_(n_ + m_), u_(n_), v_(m_, 1) {
    for (const Wide& mass : marginals.mu) total_ += mass;
    for (const Wide& mass : marginals.mu) mu_.push_back((mass / total_).clamped());
    for (const Wide& mass : marginals.nu) nu_.push_back((mass / total_).clamped());
  }

  /// Whether every column came close to its mass. A peaked kernel is approached by its square roots, entry by entry.
  bool converge(const PositiveMatrix& kernel) {
    if (std::min(std::ranges::min(mu_), std::ranges::min(nu_)) < kLightestMass) return false;
    const Bits span = level_columns(kernel);
    if (span > kWidestColdSpan && span < kWidestWarmSpan)
      roots_ = static_cast<int>(bits_to_count(static_cast<std::size_t>(span / kFirstWarmSpan)));
    for (std::size_t j = 0; j < m_; ++j) shifts_[n_ + j] >>= roots_;
    for (; roots_ > 0; --roots_) {
      if (!settle(kernel, kCloseInPassing)) return false;
      for (std::size_t j = 0; j < m_; ++j) {
        v_[j] *= v_[j] / nu_[j];
        shifts_[n_ + j] *= 2;
      }
    }
    return settle(kernel, kCloseEnough);
  }

  [[nodiscard]] std::vector<Wide> scaling() const override {
    std::vector<Wide> factors;
    for (std::size_t i = 0; i < n_; ++i) factors.push_back(Wide::scaled(u_[i], -shifts_[i]) * total_);
    for (std::size_t j = 0; j < m_; ++j) factors.push_back(Wide::scaled(v_[j], -shifts_[n_ + j]));
    return factors;
  }

  [[nodiscard]] std::vector<Wide> step(const Forest& tree, std::span<const Wide> amounts, Bits bits) const override {
    const Wide unit = *std::ranges::max_element(amounts, [](Wide x, Wide y) { return smaller(x, y); });
    Floats lack(n_ + m_);
    for (std::size_t k = 0; k < tree.size(); ++k) {
      for (const std::size_t end : {tree[k].child, tree[k].parent}) lack[end] += (amounts[k] / unit).clamped();
    }
    Floats right = pass(v_, [&](std::size_t i, double) { return u_[i] * lack[i] / mu_[i]; });
    for (std::size_t j = 0; j < m_; ++j) right[j] = lack[n_ + j] - v_[j] * right[j];
    const Floats x = solve(std::move(right), 0, std::ldexp(1.0, -static_cast<int>(std::min<Bits>(bits, 48))));
    const Floats moved = times_v(x);
    const Wide scale = unit / total_;
    std::vector<Wide> changes;
    for (std::size_t i = 0; i < n_; ++i)
      changes.push_back(scale * ((lack[i] - u_[i] * dot(kernel_.row(i), moved)) / mu_[i]));
    for (const double change : x) changes.push_back(scale * change);
    return changes;
  }

 private:
  /// Whether each column came within `tolerance` of its mass, or as near as rounding allows.
  bool settle(const PositiveMatrix& kernel, double tolerance) {
    absorb(kernel);
    double damping = 1;
    for (double before = HUGE_VAL; passes_ < most_passes();) {
      double miss = 0;
      for (std::size_t j = 0; j < m_; ++j) miss = std::max(miss, std::abs(sums_[j] / nu_[j] - 1));
      if (!std::isfinite(std::reduce(sums_.begin(), sums_.end()))) return false;
      if (miss < tolerance || (miss < kNearRounding && miss > before / 2)) return true;
      before = miss;
      if (miss > 1 || std::ranges::any_of(std::views::iota(0UL, m_), [&](auto j) { return sums_[j] < nu_[j] / 2; })) {
        for (std::size_t j = 0; j < m_; ++j) v_[j] *= std::min(nu_[j] / sums_[j], kWidestFactor);
        balance_rows();
      } else {
        newton_step(damping);
      }
      if (std::ranges::max(v_) > kWidestFactor || std::ranges::min(v_) < 1 / kWidestFactor) absorb(kernel);
      report_progress("searching for the optimum", static_cast<double>(passes_), 0);
    }
    return false;
  }

  /// About what the careful guess would cost.
  [[nodiscard]] std::size_t most_passes() const { return 1500 + 4 * std::min(n_, m_); }

  [[nodiscard]] Floats times_v(Floats x) const {
    for (std::size_t j = 0; j < m_; ++j) x[j] *= v_[j];
    return x;
  }

  /// Σ weight(i, row i · x) · row i, over the rows of the kernel.
  [[nodiscard]] Floats pass(const Floats& x, const std::function<double(std::size_t, double)>& weight) const {
    ++passes_;
    const std::size_t shares = std::min(kMostShares, 1 + n_ * m_ / kEntriesPerShare);
    std::vector<Floats> parts(shares, Floats(m_));
    parallel_for(shares, static_cast<double>(n_ * m_) / static_cast<double>(5 * shares), [&](std::size_t share) {
      ScaledRow term{0, &kernel_(0, 0)};
      for (std::size_t i = share * n_ / shares; i < (share + 1) * n_ / shares; ++i)
        term = {weight(i, add_row_and_dot(parts[share], term, &kernel_(i, 0), x.data())), &kernel_(i, 0)};
      add_rows(parts[share], {{term}});
    });
    for (std::size_t share = 1; share < shares; ++share) add_rows(parts[0], {{{1, parts[share].data()}}});
    return std::move(parts[0]);
  }

  void balance_rows() {
    sums_ = times_v(pass(v_, [&](std::size_t i, double sum) { return u_[i] = mu_[i] / sum; }));
  }

  /// About H⁻¹ r: diag(c)⁻¹ r, corrected as in BFGS along the directions that earlier solves found.
  [[nodiscard]] Floats preconditioned(Floats r) const {
    Floats parts(known_.size());
    for (std::size_t k = known_.size(); k-- > 0;) {
      parts[k] = dot(known_[k].direction, r) / known_[k].curvature;
      add_rows(r, {{{-parts[k], known_[k].image.data()}}});
    }
    for (std::size_t j = 0; j < m_; ++j) r[j] /= sums_[j];
    for (std::size_t k = 0; k < known_.size(); ++k)
      add_rows(r, {{{parts[k] - dot(known_[k].image, r) / known_[k].curvature, known_[k].direction.data()}}});
    return r;
  }

  /// The x with (H + damping · diag(c)) x = right, until the residual has shrunk by `tolerance`.
  [[nodiscard]] Floats solve(Floats right, double damping, double tolerance) const {
    Floats x(m_);
    Floats direction(m_);
    const std::size_t most_known = std::min(kMostKnownDirections, n_ / 8);
    std::deque<Direction> found;
    double size = HUGE_VAL;
    double enough = 0;
    for (std::size_t k = 0; k < most_passes() / 4; ++k) {
      const double excess = std::reduce(right.begin(), right.end());  // H cannot produce any
      for (std::size_t j = 0; j < m_; ++j) right[j] -= excess * sums_[j];
      const Floats guide = preconditioned(right);
      const double before = std::exchange(size, dot(guide, right));
      if (k == 0) enough = size * tolerance * tolerance;
      if (!(size > enough)) break;
      for (std::size_t j = 0; j < m_; ++j) direction[j] = guide[j] + size / before * direction[j];
      Floats image = pass(times_v(direction), [&](std::size_t i, double sum) { return u_[i] * sum * u_[i] / mu_[i]; });
      for (std::size_t j = 0; j < m_; ++j) image[j] = (1 + damping) * sums_[j] * direction[j] - v_[j] * image[j];
      const double length = size / dot(direction, image);
      if (std::isnan(length) || length <= 0 || length >= 1e18) break;
      add_rows(x, {{{length, direction.data()}}});
      add_rows(right, {{{-length, image.data()}}});
      found.push_back({direction, std::move(image), size / length});
      if (found.size() > most_known) found.pop_front();
    }
    for (Direction& each : found) known_.push_back(std::move(each));
    while (known_.size() > most_known) known_.pop_front();
    return x;
  }

  /// A step of Levenberg's kind, which is shortened until it does not overshoot by much.
  void newton_step(double& damping) {
    Floats lack(m_);
    double miss = 0;
    for (std::size_t j = 0; j < m_; ++j) miss += std::abs(lack[j] = nu_[j] - sums_[j]);
    const Floats x = solve(lack, damping * miss * 0.1, std::clamp(std::sqrt(miss), std::min(0.1, 1e-15 / miss), 0.1));
    const double slope = dot(lack, x);
    const Floats start = v_;
    double length = std::min(1.0, kLongestStep / std::max(-std::ranges::min(x), std::ranges::max(x)));
    for (int attempt = 0; attempt < 10; ++attempt, length /= 2) {
      for (std::size_t j = 0; j < m_; ++j) v_[j] = start[j] * rough_exp(length * x[j]);
      balance_rows();
      for (std::size_t j = 0; j < m_; ++j) lack[j] = nu_[j] - sums_[j];
      if (dot(lack, x) > -slope / 2) break;
    }
    damping *= length < 1 ? 4 : 0.5;
  }

  /// Sets the columns' shifts so that, once each row peaks at about 1, each column does too. Gives the widest
  /// span of exponents in a row.
  Bits level_columns(const PositiveMatrix& kernel) {
    std::vector<std::vector<Bits>> highest(kMostShares, std::vector<Bits>(m_, kNoExponent));
    std::array<Bits, kMostShares> spans{};
    parallel_for(kMostShares, 2 * static_cast<double>(n_ * m_) / kMostShares, [&](std::size_t share) {
      Bits span = 0;
      for (std::size_t i = share * n_ / kMostShares; i < (share + 1) * n_ / kMostShares; ++i) {
        const ShortRow row(kernel, i);
        const Bits peak = largest_exponent(kernel, i * m_, 1, m_);
        std::size_t j = 0;
        for (Bits& high : highest[share]) {
          const Bits exponent = row.exponent(j++);
          if (exponent == kNoExponent) continue;
          high = std::max(high, exponent - peak);
          span = std::max(span, peak - exponent);
        }
      }
      spans.at(share) = span;
    });
    std::ranges::fill(shifts_, kNoExponent);
    for (const std::vector<Bits>& part : highest) {
      for (std::size_t j = 0; j < m_; ++j) shifts_[n_ + j] = std::max(shifts_[n_ + j], part[j]);
    }
    return std::ranges::max(spans);
  }

  /// Moves the powers of two in v to the shifts, and rounds the kernel to doubles under those.
  void absorb(const PositiveMatrix& kernel) {
    for (std::size_t j = 0; j < m_; ++j) {
      int exponent = 0;
      v_[j] = std::frexp(v_[j], &exponent);
      shifts_[n_ + j] -= exponent;
    }
    parallel_for(n_, 2 * static_cast<double>(m_), [&](std::size_t i) {
      shifts_[i] = with_avx2_if_present([&] { return round_row({kernel, i}, roots_, &shifts_[n_], kernel_.row(i)); });
    });
    passes_ += 10;
    known_.clear();
    balance_rows();
  }

  std::size_t n_;
  std::size_t m_;
  Matrix<double> kernel_;     ///< K_ij / 2^(the shifts of i and j)
  std::vector<Bits> shifts_;  ///< rows first
  int roots_ = 0;             ///< how many square roots of K_ij are taken first
  Wide total_;
  Floats mu_;  ///< as shares of the total
  Floats nu_;
  Floats u_;
  Floats v_;
  Floats sums_;  ///< c
  mutable std::size_t passes_ = 0;
  mutable std::deque<Direction> known_;
};

}  // namespace

std::unique_ptr<Guess> quick_guess(const PositiveMatrix& kernel, const Marginals& marginals) {
  auto guess = std::make_unique<QuickGuess>(kernel, marginals);
  return guess->converge(kernel) ? std::move(guess) : nullptr;
}

}  // namespace couplet::optimum
