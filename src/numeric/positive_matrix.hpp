// An enclosure of a matrix with entries ≥ 0: floating-point centres on GMP limbs, and one error for all of them.
//
//     true entry = centre · e^θ,   |θ| ≤ error() · 2^−precision()
//
// A zero centre is therefore an exact zero. Nothing here subtracts, so errors add under × and ÷ and take their maximum
// under +. A result has the lower of its arguments' precisions. docs/error-bounds.md derives every bound.
#pragma once

#include <cstdint>
#include <vector>

#include "src/numeric/interval.hpp"
#include "src/numeric/matrix.hpp"

namespace couplet {

class PositiveMatrix {
 public:
  /// What truncating a centre adds to the error: −ln(1 − 2^(1−p)) < 3 · 2^−p.
  static constexpr double kTruncation = 3;

  PositiveMatrix() = default;
  /// All zeros. A precision is rounded up to whole limbs.
  PositiveMatrix(std::size_t rows, std::size_t columns, Bits precision);
  PositiveMatrix(const Matrix<Rational>& exact, Bits precision);
  /// Each entry is exactly 0 or certainly positive; if one is not, the error is infinite.
  PositiveMatrix(const Matrix<Interval>& enclosed, Bits precision);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return rows() * columns(); }
  [[nodiscard]] std::size_t limbs() const { return limbs_; }
  [[nodiscard]] Bits precision() const { return static_cast<Bits>(limbs_) * GMP_NUMB_BITS; }

  /// In units of 2^−precision().
  [[nodiscard]] double error() const { return error_; }
  /// An upper bound of the same error in units of 2^−precision.
  [[nodiscard]] double error_at(Bits precision) const;
  /// Sets the error to a little more than `error`, enough to cover the rounding of the short sum that gave it.
  void set_error(double error);

  /// An enclosure of the true entry.
  Interval operator()(std::size_t i, std::size_t j) const;
  /// The centre alone, as an interval of width 0.
  [[nodiscard]] Interval centre(std::size_t i, std::size_t j) const;

  // For kernels. Centre number i · columns() + j is mantissa · 2^(exponent − precision()). A mantissa has its top bit
  // set, as in MPFR, or is 0.
  [[nodiscard]] const mp_limb_t* mantissa(std::size_t entry) const { return &mantissas_[entry * limbs_]; }
  mp_limb_t* mantissa(std::size_t entry) { return &mantissas_[entry * limbs_]; }
  /// The `count` most significant limbs of a mantissa.
  [[nodiscard]] const mp_limb_t* top_limbs(std::size_t entry, std::size_t count) const {
    return mantissa(entry) + (limbs_ - count);
  }
  [[nodiscard]] const Bits& exponent(std::size_t entry) const { return exponents_[entry]; }
  Bits& exponent(std::size_t entry) { return exponents_[entry]; }
  [[nodiscard]] bool is_zero(std::size_t entry) const { return *top_limbs(entry, 1) == 0; }
  /// Sets a centre to (the integer in `size` limbs) · 2^scale, truncated.
  void set_centre(std::size_t entry, const mp_limb_t* integer, std::size_t size, Bits scale);
  /// Sets a centre to one of a matrix of at least this precision, truncated.
  void copy_centre(std::size_t entry, const PositiveMatrix& from, std::size_t source) {
    for (std::size_t limb = 0; limb < limbs_; ++limb) mantissa(entry)[limb] = from.top_limbs(source, limbs_)[limb];
    exponents_[entry] = from.exponent(source);
  }

 private:
  // Not of a limb's type, or a loop would have to read them anew after each limb that it stores.
  std::uint32_t rows_ = 0;
  std::uint32_t columns_ = 0;
  std::uint32_t limbs_ = 1;
  double error_ = 0;
  std::vector<mp_limb_t> mantissas_;
  std::vector<Bits> exponents_;
};

/// The matrix product, by the threaded kernel.
PositiveMatrix operator*(const PositiveMatrix& a, const PositiveMatrix& b);
/// a + b, of one shape.
PositiveMatrix operator+(const PositiveMatrix& a, const PositiveMatrix& b);
/// a ⊙ b. If b is a single column or a single row, it scales each row or each column of a.
PositiveMatrix hadamard(const PositiveMatrix& a, const PositiveMatrix& b);
/// 1/a entry by entry, and 0 where a is 0.
PositiveMatrix reciprocals(const PositiveMatrix& a);
/// A single column.
PositiveMatrix row_sums(const PositiveMatrix& a);
PositiveMatrix transposed(const PositiveMatrix& a);
/// Drops limbs, if `precision` is lower than a's.
PositiveMatrix truncated(const PositiveMatrix& a, Bits precision);
/// a, with an error large enough to say that only `accuracy` bits are wanted. Products then compute no more.
PositiveMatrix coarsened(const PositiveMatrix& a, Bits accuracy);
/// The entries on the given rows and columns.
PositiveMatrix submatrix(const PositiveMatrix& a, std::span<const std::size_t> rows,
                         std::span<const std::size_t> columns);

}  // namespace couplet
