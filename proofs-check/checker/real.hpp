// The checker's own numbers: literals, reals and matrices.
#pragma once

#define MPFR_USE_NO_MACRO  // the functions accept a Float, and the macros do not
#include <gmpxx.h>
#include <mpfr.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace checker {

// A number as it is written: a decimal with an optional exponent, or a fraction of two such.
// Kept as text, because an enclosure's end such as 1e-4000000000 is too large to expand.
struct Literal {
  std::string text;
  bool is_fraction = false;
  bool can_expand = true;  // no exponent is past the limit

  // Nothing if the text is not a number.
  static std::optional<Literal> parse(std::string text);

  [[nodiscard]] mpq_class expand() const;
};

// An MPFR number, initially 0, at the precision last given to set_precision.
class Float {
 public:
  Float() { mpfr_init_set_ui(value_, 0, MPFR_RNDN); }
  Float(const Float& other) : Float() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  Float(Float&& other) noexcept : Float() { mpfr_swap(value_, other.value_); }
  Float& operator=(Float other) noexcept {
    mpfr_swap(value_, other.value_);
    return *this;
  }
  ~Float() { mpfr_clear(value_); }
  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }

 private:
  mpfr_t value_;
};

// Call it before any Float exists, so that copies are exact. It also opens MPFR's widest exponent range.
void set_precision(std::size_t bits);

// A real number known to lie in an interval, and known exactly as long as only rationals went into it.
// Every operation encloses its result for all points of its operands.
struct Real {
  Float lo, hi;
  std::optional<mpq_class> exact;
};

Real rational(const mpq_class& value);
// Exact if asked and if the exponent allows.
Real from_literal(const Literal& literal, bool exactly);
Real exp_of(const mpq_class& exponent);

// A function of MPFR that increases on all of the interval.
Real increasing(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Real& a);

Real operator+(const Real& a, const Real& b);
Real operator-(const Real& a, const Real& b);
Real operator*(const Real& a, const Real& b);  // a ≥ 0
Real operator/(const Real& a, const Real& b);  // a ≥ 0, b > 0
Real log(const Real& a);                       // a > 0
Real min(const Real& a, const Real& b);
Real max(const Real& a, const Real& b);
// Encloses every number from `lower` to `upper`.
Real between(const Real& lower, const Real& upper);

enum class Truth : std::uint8_t { no, unknown, yes };

inline Truth truth(bool holds) { return holds ? Truth::yes : Truth::no; }
Truth at_most(const Real& a, const Real& b);
Truth equal(const Real& a, const Real& b);
Truth positive(const Real& a);
bool certainly_zero(const Real& a);

template <class Entry>
using Table = std::vector<std::vector<Entry>>;

// No entry is negative, and no matrix is empty.
using Matrix = Table<Real>;

template <class Entry>
Matrix tabulate(std::size_t rows, std::size_t columns, Entry entry) {
  Matrix result(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    result[i].reserve(columns);
    for (std::size_t j = 0; j < columns; ++j) result[i].push_back(entry(i, j));
  }
  return result;
}

Matrix product(const Matrix& a, const Matrix& b);
Matrix min_product(const Matrix& a, const Matrix& b);  // with the least term in place of the sum
Matrix power(const Matrix& a, std::size_t exponent);   // exponent ≥ 1
Matrix transpose(const Matrix& a);
Matrix rationals(const Table<mpq_class>& values);
// The same intervals without the rationals, which would grow with every operation.
Matrix rounded(Matrix a);

}  // namespace checker
