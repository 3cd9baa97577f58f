// An enclosure of a matrix of any signs, such as logarithms and differences: integer centres and one absolute error.
//
//     |true entry · 2^scale − centre| ≤ error
//
// Sums over the centres are exact, so the error is counted once, at the end.
#pragma once

#include "src/numeric/positive_matrix.hpp"

namespace couplet {

class FixedMatrix {
 public:
  FixedMatrix() = default;
  /// All zeros, with room for centres below 2^room in size.
  FixedMatrix(std::size_t rows, std::size_t columns, Bits room, Bits binary_places, double units = 0);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return rows() * columns(); }
  /// error · 2^−scale.
  [[nodiscard]] Interval radius() const;

  /// Centre number i · columns() + j.
  [[nodiscard]] Integer centre(std::size_t entry) const;
  void set_centre(std::size_t entry, const Integer& centre);

  // For kernels. A centre is in two's complement, so that no entry has an allocation or a branch of its own.
  [[nodiscard]] Bits room() const { return room_; }
  [[nodiscard]] std::size_t limbs() const { return limbs_; }
  [[nodiscard]] const mp_limb_t* words(std::size_t entry) const { return &words_[entry * limbs_]; }
  mp_limb_t* words(std::size_t entry) { return &words_[entry * limbs_]; }

  Bits scale = 0;
  double error = 0;

 private:
  std::uint32_t rows_ = 0;
  std::uint32_t columns_ = 0;
  Bits room_ = 0;
  std::uint32_t limbs_ = 0;
  std::vector<mp_limb_t> words_;
};

/// At the lower of the two scales.
FixedMatrix operator-(const FixedMatrix& a, const FixedMatrix& b);

/// a − b, to about `bits` places below the largest entry of either.
FixedMatrix difference(const PositiveMatrix& a, const PositiveMatrix& b, Bits bits);

/// (a − b) ⊘ unit, at this scale, for matrices that are near each other: the work is in the bits that differ.
/// It is 0 where all three are. The error is infinite if a or b exceeds `unit` by a factor above 2^32.
FixedMatrix scaled_difference(const PositiveMatrix& a, const PositiveMatrix& b, const PositiveMatrix& unit, Bits scale);

/// The largest |entry|.
Interval largest_magnitude(const FixedMatrix& a);

/// a ⊙ a.
FixedMatrix squares(const FixedMatrix& a);

/// Σ weights ⊙ values.
Interval weighted_sum(const PositiveMatrix& weights, const FixedMatrix& values);

/// Exact sums of a matrix's centres.
struct TableSums {
  TableSums() = default;
  explicit TableSums(const FixedMatrix& table);

  Integer squares;
  Integer total;
  std::vector<Integer> rows;
  std::vector<Integer> columns;
  Bits scale = 0;
  Interval radius;
};

/// Σ entry².
Interval squared_norm(const FixedMatrix& a, Bits precision);

/// Encloses ‖x‖², given ‖centre‖² and ‖x − centre‖ ≤ radius.
Interval squared_norm_within(const Interval& squared_norm_of_centre, const Interval& radius);

}  // namespace couplet
