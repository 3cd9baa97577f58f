// A symmetric Gauss–Seidel preconditioner for x = b + γ A x, in Eisenstat's form, where it costs no more than A itself.
// The rows are cut into blocks, which threads share. Let I − γA = D (E − L − U − R), where D and E are diagonal, L and
// U lie below and above them within the blocks, and R joins the blocks. The system becomes
//   (I − L)⁻¹ (E − L − U − R) (I − U)⁻¹ z = (I − L)⁻¹ D⁻¹ b,    x = (I − U)⁻¹ z.
// D is such that (I − L)(I − U) has nearly the row sums of E − L − U, which suits the slow modes: they are smooth.
#pragma once

#include <algorithm>
#include <vector>

#include "src/base/execution.hpp"
#include "src/distance/sparse_rows.hpp"

namespace couplet::bicausal {

template <class Float>
class Splitting {
 public:
  using Vector = std::vector<Float>;

  /// The discount sets the precision.
  void split(const SparseRows<Float>& a, const Float& discount) {
    size_ = a.size();
    blocks_.resize(std::clamp<std::size_t>(size_ / kLeastBlock, 1, kMostBlocks));
    for (Vector* vector : {&solution_, &inverse_pivots_, &excess_}) vector->resize(size_, discount);
    over_blocks([&](Block& block, std::size_t begin, std::size_t end) {
      for (Entries* entries : {&block.lower, &block.upper, &block.joins}) entries->clear();
      for (std::size_t i = begin; i < end; ++i) add_row(a, discount, i, block, begin, end);
      std::ranges::reverse(block.upper);
    });
  }

  /// b ← (I − L)⁻¹ D⁻¹ b.
  void to_right_side(Vector& b) {
    over_blocks([&](const Block& block, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) b[i] *= inverse_pivots_[i];
      add_products(block.lower, b, b);
    });
  }

  /// z ← (I − U)⁻¹ z.
  void to_solution(Vector& z) {
    over_blocks(
        [&](const Block& block, std::size_t /*begin*/, std::size_t /*end*/) { add_products(block.upper, z, z); });
  }

  /// y ← the new matrix times z, which is x + (I − L)⁻¹ (z + (E − 2) x − R x).
  void multiply(const Vector& z, Vector& y) {
    Vector& x = solution_;
    over_blocks([&](const Block& block, std::size_t begin, std::size_t end) {
      std::copy(z.begin() + begin, z.begin() + end, x.begin() + begin);
      add_products(block.upper, x, x);
    });
    over_blocks([&](const Block& block, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) y[i] = z[i] + excess_[i] * x[i];
      add_products(block.joins, x, y);
      add_products(block.lower, y, y);
      for (std::size_t i = begin; i < end; ++i) y[i] += x[i];
    });
  }

 private:
  /// More or thinner blocks would leave too much to R.
  static constexpr std::size_t kLeastBlock = 1 << 14;
  static constexpr std::size_t kMostBlocks = 2;
  /// At 1 the row sums would be equal, but a pivot could be nearly 0.
  static constexpr double kRelaxation = 0.75;
  static constexpr double kNanosecondsPerRow = 4;

  /// One list for all rows, since the end of each row could not be predicted.
  struct Entry {
    std::uint32_t row;
    std::uint32_t column;
    Float weight;
  };
  using Entries = std::vector<Entry>;
  /// Its parts of L, of U backwards, and of −R.
  struct alignas(64) Block {
    Entries lower;
    Entries upper;
    Entries joins;
  };

  static void add_products(const Entries& entries, const Vector& from, Vector& to) {
    for (const Entry& entry : entries) to[entry.row] += entry.weight * from[entry.column];
  }

  template <class Body>
  void over_blocks(Body body) {
    const std::size_t count = blocks_.size();
    parallel_for(count, kNanosecondsPerRow * static_cast<double>(size_) / static_cast<double>(count),
                 [&](std::size_t k) { body(blocks_[k], size_ * k / count, size_ * (k + 1) / count); });
  }

  /// Meanwhile `solution_` holds the row sums of U.
  void add_row(const SparseRows<Float>& a, const Float& discount, std::size_t i, Block& block, std::size_t begin,
               std::size_t end) {
    Float own = discount - discount;
    Float fill = own;
    Float upper = own;
    for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::size_t j = a.columns[k];
      if (j == i) own += a.weights[k];
      if (j >= begin && j < i) fill += a.weights[k] * solution_[j];
      if (j > i && j < end) upper += a.weights[k];
    }
    const Float diagonal = 1 - discount * own;
    // The fill is below the diagonal, unless rows sum to more than 1.
    inverse_pivots_[i] = 1 / (diagonal - kRelaxation * std::min<Float>(discount * fill, diagonal));
    excess_[i] = diagonal * inverse_pivots_[i] - 2;
    const Float factor = discount * inverse_pivots_[i];
    solution_[i] = factor * upper;
    for (std::size_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      const std::uint32_t j = a.columns[k];
      if (j == i || a.weights[k] == 0) continue;
      const bool joins = j < begin || j >= end;
      Entries& part = joins ? block.joins : j < i ? block.lower : block.upper;
      part.push_back({static_cast<std::uint32_t>(i), j, (joins ? -1 : 1) * a.weights[k] * factor});
    }
  }

  std::size_t size_ = 0;
  std::vector<Block> blocks_;
  Vector inverse_pivots_;  ///< D⁻¹
  Vector excess_;          ///< E − 2
  Vector solution_;        ///< the last x
};

}  // namespace couplet::bicausal
