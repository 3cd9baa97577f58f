// Guesses at the solution of x = b + γ A x, in doubles or in longer floats. BiCGSTAB is quick where the chain mixes or
// the discount is small; elimination is quick where it fills little, as on paths, cycles and walks. So it iterates,
// with Gauss–Seidel as a preconditioner once a solve has been slow, and tries elimination with a share of the work
// spent so far each time that work has grown fourfold. Where neither is quick, as when rare transitions join large
// blocks, an elimination that neglects small entries becomes the preconditioner.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "src/distance/guess/elimination.hpp"
#include "src/distance/guess/splitting.hpp"

namespace couplet::bicausal {

template <class Float>
class FloatSolver {
 public:
  using Vector = std::vector<Float>;

  /// It keeps a reference to A. The discount sets the precision, and `noise` is a little above its rounding error.
  FloatSolver(const SparseRows<Float>& a, Float discount, Float noise, double bytes_per_entry)
      : a_(a),
        discount_(std::move(discount)),
        zero_(discount_ - discount_),
        noise_(std::move(noise)),
        bytes_per_entry_(bytes_per_entry) {}

  /// The work of the complete factors, if it has them, in products with the matrix.
  [[nodiscard]] double factoring_products() const {
    return is_factored() ? factors_->work() / product_work() : INFINITY;
  }
  /// For matrices that are known to factor cheaply.
  void eliminate_at_once() { at_once_ = true; }

  /// Call it before the first solve, too.
  void matrix_changed() {
    spent_ = 0;
    // The next matrix is much like the last, so an attempt that failed is not repeated with the same work.
    if (factors_ || next_elimination_ == 0) next_elimination_ = kProductsBeforeEliminating * product_work();
    if (factors_) {
      const double earlier = factors_->work();
      factors_.reset();
      try_elimination(4 * earlier + product_work(), negligible_);
    } else if (std::exchange(at_once_, false) || a_.size() <= kAlwaysEliminated) {
      try_elimination(INFINITY, 0);
    }
    if (is_split()) splitting_->split(a_, discount_);
  }

  /// Replaces b, whose largest entry is about 1, by an x with ‖b + γ A x − x‖∞ ≤ tolerance, or as near as floats allow.
  void solve(Vector& b, const Float& tolerance) {
    Vector x(b.size(), zero_);
    Vector residual = b;
    solve_began_ = spent_;
    while (!is_factored()) {
      Vector better = correction(residual, tolerance);
      for (std::size_t i = 0; i < x.size(); ++i) better[i] += x[i];
      Vector left(b.size(), zero_);
      apply(better, left, b);
      const Sums sums = over_rows(1, [&](std::size_t i, Sums& sum) {
        left[i] = b[i] - left[i];
        sum.along += residual[i] * residual[i];
        sum.square += left[i] * left[i];
        sum.note(left[i]);
      });
      if (!(sums.square <= sums.along)) continue;
      x = std::move(better);
      residual = std::move(left);
      const Float size = over_rows(1, [&](std::size_t i, Sums& sum) { sum.note(x[i]); }).largest;
      if (sums.largest <= 2 * tolerance + noise_ * size) {
        b = std::move(x);
        return;
      }
    }
    precondition(b);
  }

 private:
  /// In doubles a step of elimination takes as long as about 50 of a product, and in long floats as one or two.
  static constexpr bool kInDoubles = std::is_same_v<Float, double>;
  static constexpr std::size_t kAlwaysEliminated = kInDoubles ? 8 : 100;
  static constexpr double kProductsBeforeEliminating = kInDoubles ? 1000 : 300;
  static constexpr double kShareOfElimination = kInDoubles ? 1.0 / 64 : 1.0 / 8;
  static constexpr double kFirstNegligible = 0x1p-14;
  static constexpr std::size_t kRowsPerBatch = kInDoubles ? 512 : 256;
  static constexpr std::size_t kEntriesPerBatch = 1 << 18;
  static constexpr double kProductsBeforeSplitting = 24;
  static constexpr double kSlowBitsPerProduct = 0.4;
  static constexpr std::size_t kLongestSplitRow = 64;

  [[nodiscard]] double product_work() const { return static_cast<double>(a_.weights.size() + 4 * a_.size()); }

  [[nodiscard]] bool is_factored() const { return factors_ && negligible_ == 0; }

  [[nodiscard]] bool is_split() const { return !factors_ && splitting_; }

  /// Gauss–Seidel uses few threads and a copy of the matrix. It pays only where solves are slow and rows short.
  [[nodiscard]] bool should_split(const Float& residual) const {
    const double products = (spent_ - solve_began_) / product_work();
    return !factors_ && !splitting_ && products > kProductsBeforeSplitting &&
           residual > std::exp2(-kSlowBitsPerProduct * products) && a_.weights.size() <= kLongestSplitRow * a_.size();
  }

  bool try_elimination(double most_work, double negligible) {
    Elimination<Float> attempt(
        a_, zero_ + 1, discount_,
        {.work = most_work, .entries = limit(Limit::memory_bytes) / (4 * bytes_per_entry_), .negligible = negligible});
    if (!attempt.is_complete()) return false;
    factors_ = std::move(attempt);
    negligible_ = negligible;
    return true;
  }

  /// If it is time, tries for complete factors, or failing that for finer incomplete ones when this solve is a long
  /// one. Returns whether the preconditioner changed.
  bool escalate(const Float& residual) {
    if (should_split(residual)) {
      splitting_.emplace().split(a_, discount_);
      return true;
    }
    if (spent_ < next_elimination_) return false;
    require_within(Limit::operations, spent_, "a linear system");
    next_elimination_ *= 4;
    const double budget = spent_ * kShareOfElimination;
    if (try_elimination(budget, 0)) return true;
    return spent_ - solve_began_ > spent_ / 2 &&
           try_elimination((kInDoubles ? 16 : 4) * budget, factors_ ? negligible_ / 16 : kFirstNegligible);
  }

  void precondition(Vector& x) {
    factors_->solve(x);
    spent_ += 2 * factors_->entries();
  }

  /// What a pass over the rows gathers: two inner products and a greatest size.
  struct Sums {
    Float along;
    Float square;
    Float largest;

    void note(const Float& entry) {
      using std::abs;
      largest = std::max<Float>(largest, abs(entry));
    }
  };

  /// Calls body(i, sums) for each row. The batches, and so the sums, are the same for any number of threads.
  template <class Body>
  Sums over_rows(double steps_per_row, Body body) const {
    const Sums none{zero_, zero_, zero_};
    const std::size_t rows = std::min(kRowsPerBatch, 1 + kEntriesPerBatch * a_.size() / (a_.weights.size() + 1));
    std::vector<Sums> parts((a_.size() + rows - 1) / rows, none);
    const double nanoseconds = steps_per_row * static_cast<double>(rows) * bytes_per_entry_ / 32;
    parallel_for(parts.size(), nanoseconds, [&](std::size_t batch) {
      Sums sums = none;
      const std::size_t end = std::min(a_.size(), (batch + 1) * rows);
      for (std::size_t i = batch * rows; i < end; ++i) body(i, sums);
      parts[batch] = std::move(sums);
    });
    Sums total = none;
    for (const Sums& part : parts) {
      total.along += part.along;
      total.square += part.square;
      total.note(part.largest);
    }
    return total;
  }

  /// y ← x − γ A x. It gathers y · other and y · y.
  Sums apply(const Vector& x, Vector& y, const Vector& other) {
    spent_ += product_work();
    return over_rows(product_work() / static_cast<double>(a_.size()), [&](std::size_t i, Sums& sums) {
      Float sum = zero_;
      for (std::size_t k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) sum += a_.weights[k] * x[a_.columns[k]];
      sum = x[i] - discount_ * sum;
      sums.along += sum * other[i];
      sums.square += sum * sum;
      y[i] = std::move(sum);
    });
  }

  /// As `apply`, for the system that BiCGSTAB works on.
  Sums apply_iterated(const Vector& x, Vector& y, const Vector& other) {
    if (!is_split()) return apply(x, y, other);
    spent_ += product_work();
    splitting_->multiply(x, y);
    return over_rows(2, [&](std::size_t i, Sums& sums) {
      sums.along += y[i] * other[i];
      sums.square += y[i] * y[i];
    });
  }

  /// Towards (I − γA)⁻¹ residual.
  Vector correction(Vector residual, const Float& tolerance) {
    Vector x(residual.size(), zero_);
    const bool was_split = is_split();  // a run ends when that changes
    if (was_split) splitting_->to_right_side(residual);
    iterate(x, std::move(residual), tolerance);
    if (was_split) splitting_->to_solution(x);
    return x;
  }

  /// The direction, preconditioned: itself, or in `room`.
  const Vector& preconditioned(const Vector& direction, Vector& room) {
    if (!factors_) return direction;
    room = direction;
    precondition(room);
    return room;
  }

  /// x ← x + step · direction, and the residual with it. It gathers the residual's size, and its product with `shadow`.
  Sums advance(Vector& x, Vector& residual, const Float& step, const Vector& direction, const Vector& image,
               const Vector& shadow) const {
    return over_rows(2, [&, step](std::size_t i, Sums& sums) {
      x[i] += step * direction[i];
      residual[i] -= step * image[i];
      sums.along += shadow[i] * residual[i];
      sums.note(residual[i]);
    });
  }

  /// One run of BiCGSTAB. Its shadow residual is scrambled, and differs between runs, so a breakdown is not repeated.
  void iterate(Vector& x, Vector r, const Float& tolerance) {
    Vector shadow(x.size(), zero_);
    for (Float& entry : shadow) {
      scramble_ = scramble_ * 6364136223846793005U + 1442695040888963407U;
      entry = static_cast<double>(scramble_ >> 44U) - 250'000;
    }
    Vector p = r;
    Vector v(x.size(), zero_);
    Vector t(x.size(), zero_);
    Vector room;
    Float rho = over_rows(1, [&](std::size_t i, Sums& sums) { sums.along += shadow[i] * r[i]; }).along;
    // It also stops at a residual that is not a number.
    for (Float largest = zero_; !escalate(largest) && rho != 0;) {
      const Vector& first = preconditioned(p, room);
      const Float along = apply_iterated(first, v, shadow).along;
      if (along == 0) return;
      const Float alpha = rho / along;
      if (!(advance(x, r, alpha, first, v, shadow).largest > tolerance)) return;
      const Vector& second = preconditioned(r, room);
      const Sums image = apply_iterated(second, t, r);
      if (image.along == 0) return;
      const Float omega = image.along / image.square;
      const Sums next = advance(x, r, omega, second, t, shadow);
      if (!(next.largest > tolerance)) return;
      const Float beta = next.along / rho * alpha / omega;
      over_rows(1, [&, beta, omega](std::size_t i, Sums& /*sums*/) { p[i] = r[i] + beta * (p[i] - omega * v[i]); });
      rho = next.along;
      largest = next.largest;
    }
  }

  const SparseRows<Float>& a_;
  Float discount_;
  Float zero_;
  Float noise_;
  double bytes_per_entry_;
  std::optional<Splitting<Float>> splitting_;  ///< of a_, if is_split
  std::optional<Elimination<Float>> factors_;
  double negligible_ = 0;  ///< what the factors left out
  bool at_once_ = false;
  double spent_ = 0;
  double solve_began_ = 0;
  double next_elimination_ = 0;
  std::uint64_t scramble_ = 0;
};

}  // namespace couplet::bicausal
