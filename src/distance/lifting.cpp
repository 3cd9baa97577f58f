#include "src/distance/lifting.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "src/base/random.hpp"
#include "src/distance/guess/elimination.hpp"

namespace couplet::bicausal {
namespace {

constexpr std::string_view kTheSystem = "an exact linear system";
constexpr unsigned kDigitBits = 61;
/// A prime q of the denominator escapes this many scrambled sums once in q^16 times.
constexpr std::uint64_t kScrambles = 16;
constexpr double kBytesPerFactorEntry = 120;

/// A residue modulo the prime 2^61 − gap, for a small gap. Its order is that of the least residues.
/// It is packed, as a substitution waits for memory.
struct [[gnu::packed, gnu::aligned(4)]] Residue {
  Residue(double zero = 0) : value(static_cast<std::uint64_t>(zero)) {}
  Residue(std::uint64_t least, std::uint32_t prime_gap) : value(least), gap(prime_gap) {}

  [[nodiscard]] std::uint64_t prime() const { return (std::uint64_t{1} << kDigitBits) - gap; }
  /// For a number below twice the prime. A branch here could not be predicted.
  [[nodiscard]] Residue reduced(std::uint64_t x) const {
    const std::uint64_t less = x - prime();
    return {less + (prime() & -(less >> 63U)), gap};
  }
  /// For a number below 2^122.
  [[nodiscard]] Residue reduced_long(__uint128_t x) const {
    constexpr std::uint64_t kLow = (std::uint64_t{1} << kDigitBits) - 1;
    const __uint128_t folded = __uint128_t{static_cast<std::uint64_t>(x >> kDigitBits)} * gap + (x & kLow);
    return reduced(static_cast<std::uint64_t>(folded >> kDigitBits) * gap + static_cast<std::uint64_t>(folded & kLow));
  }

  Residue& operator+=(const Residue& other) { return *this = other.reduced(value + other.value); }
  Residue& operator-=(const Residue& other) { return *this = other.reduced(value + other.prime() - other.value); }
  Residue& operator*=(const Residue& other) { return *this = *this * other; }
  Residue operator*(const Residue& other) const { return reduced_long(__uint128_t{value} * other.value); }
  /// By Fermat's theorem.
  Residue operator/(Residue other) const {
    Residue quotient = *this;
    for (std::uint64_t exponent = prime() - 2; exponent != 0; exponent /= 2, other *= other) {
      if (exponent % 2 == 1) quotient *= other;
    }
    return quotient;
  }
  bool operator==(const Residue& other) const { return value == other.value; }
  auto operator<=>(const Residue& other) const { return value <=> other.value; }

  std::uint64_t value = 0;
  std::uint32_t gap = 0;
};

/// A sum of products of residues, which is reduced only once: low + 2^64 high, where 2^64 ≡ 8 gap.
struct ResidueSum {
  explicit ResidueSum(const Residue& first) : low(first.value), gap(first.gap) {}

  friend void add_product(ResidueSum& sum, const Residue& a, const Residue& b) {
    const __uint128_t product = __uint128_t{a.value} * b.value;
    sum.low += static_cast<std::uint64_t>(product);
    sum.high += static_cast<std::uint64_t>(product >> 64U);
  }
  explicit operator Residue() const { return Residue(0, gap).reduced_long(low + high * gap * 8); }

  __uint128_t low;
  __uint128_t high = 0;
  std::uint32_t gap;
};

/// Equation i is scale_i x_i = right_i + Σ weight · x.
struct WholeSystem {
  WholeSystem(const SparseRows<Rational>& a, std::vector<Integer> b)
      : rows{a.offsets, a.columns, {}}, right(std::move(b)) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      Fractions row(a.part(a.weights, i));
      std::ranges::move(row.numerators, std::back_inserter(rows.weights));
      right[i] *= row.denominator;
      scales.push_back(std::move(row.denominator));
    }
  }

  [[nodiscard]] bool is_solved_by(const Fractions& x) const {
    std::atomic<bool> solved = true;
    parallel_for(rows.size(), static_cast<double>(bit_length(x.denominator)), [&](std::size_t i) {
      Integer sum = right[i] * x.denominator;
      for (std::size_t k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
        mpz_addmul(gmp(sum), gmp(rows.weights[k]), gmp(x.numerators[rows.columns[k]]));
      if (sum != scales[i] * x.numerators[i]) solved = false;
    });
    return solved;
  }

  SparseRows<Integer> rows;
  std::vector<Integer> scales;
  std::vector<Integer> right;
};

/// The q > 0 for which q·x modulo m is least in size, among those up to √m: by Euclid's algorithm.
Integer small_denominator(Integer x, Integer m) {
  const Bits half = bit_length(m) / 2;
  Integer before = 0;
  Integer q = 1;
  for (Integer quotient; bit_length(x) > half; x.swap(m), q.swap(before)) {
    mpz_tdiv_qr(gmp(quotient), gmp(m), gmp(m), gmp(x));
    mpz_submul(gmp(before), gmp(quotient), gmp(q));
  }
  return abs(q);
}

class Lifting {
 public:
  Lifting(const WholeSystem& system, Residue one) : system_(system), one_(one), residual_(system.right) {
    SparseRows<Residue> a{system.rows.offsets, system.rows.columns, {}};
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (residue(system.scales[i]) == 0) return;
      inverse_scales_.push_back(one / residue(system.scales[i]));
      for (const Integer& weight : system.rows.part(system.rows.weights, i))
        a.weights.push_back(residue(weight) * inverse_scales_.back());
    }
    const double most = limit(Limit::memory_bytes) / kBytesPerFactorEntry;
    factors_.emplace(a, one, one, Elimination<Residue>::Bounds{.work = limit(Limit::operations), .entries = most});
    require_within(Limit::memory_bytes, factors_->entries() * kBytesPerFactorEntry,
                   "an exact linear system, at least,");
    require_within(Limit::operations, factors_->work(), "an exact linear system, at least,");
  }

  /// It is not if the prime divides a denominator or a pivot.
  [[nodiscard]] bool is_regular() const { return factors_ && factors_->is_complete(); }

  /// The solution is often far shorter than Hadamard's bound, so it is tried for each time the digits grow by an
  /// eighth.
  Fractions solve() {
    while (true) {
      const std::size_t count = digits_.size() + digits_.size() / 8 + 4;
      const auto bits = static_cast<double>(count * kDigitBits);
      require_within(Limit::exact_bits, bits / 2, kTheSystem);
      require_within(Limit::memory_bytes,
                     factors_->entries() * kBytesPerFactorEntry + bits * static_cast<double>(residual_.size()) / 3,
                     kTheSystem);
      require_within(Limit::operations, factors_->entries() * static_cast<double>(count), kTheSystem);
      while (digits_.size() < count) add_digit();
      if (std::optional<Fractions> x = reconstruct(); x && system_.is_solved_by(*x)) return std::move(*x);
    }
  }

 private:
  [[nodiscard]] Residue residue(const Integer& x) const { return {mpz_fdiv_ui(gmp(x), one_.prime()), one_.gap}; }

  void add_digit() {
    throw_if_interrupted();
    const SparseRows<Integer>& rows = system_.rows;
    std::vector<Residue> x(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) x[i] = residue(residual_[i]) * inverse_scales_[i];
    factors_->solve<ResidueSum>(x);
    std::vector<std::uint64_t>& digit = digits_.emplace_back(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      digit[i] = x[i].value;
      mpz_submul_ui(gmp(residual_[i]), gmp(system_.scales[i]), x[i].value);
      for (std::size_t k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
        mpz_addmul_ui(gmp(residual_[i]), gmp(rows.weights[k]), x[rows.columns[k]].value);
      mpz_divexact_ui(gmp(residual_[i]), gmp(residual_[i]), one_.prime());
    }
  }

  /// Σ digit(k) p^k for k < count.
  template <class Digit>
  [[nodiscard]] Integer assembled(std::size_t count, Digit digit) const {
    Integer sum;
    for (std::size_t k = count; k-- > 0;) {
      sum *= one_.prime();
      sum += digit(k);
    }
    return sum;
  }

  /// The denominator that x still needs, if it is so much shorter than the digits that it is no accident.
  static std::optional<Integer> evident_denominator(const Integer& x, const Integer& modulus) {
    const Integer q = small_denominator(x, modulus);
    const Bits bits = bit_length(q) + bit_length(Integer(q * x % modulus));
    return bits + Bits{kDigitBits} < bit_length(modulus) ? std::optional(q) : std::nullopt;
  }

  /// A scrambled sum of the unknowns, which are not negative, is at least each of them and has their common denominator
  /// but for a factor that is usually 1 or small. So the numerators need only about half of the digits.
  [[nodiscard]] std::optional<Fractions> reconstruct() const {
    const auto power = [&](std::size_t count) {
      return Integer(pow(Integer(one_.prime()), static_cast<unsigned>(count)));
    };
    Integer modulus = power(digits_.size());
    Fractions x;
    Bits bits = 0;
    for (std::uint64_t scramble = 0; scramble < kScrambles; ++scramble) {
      const Integer mixed =
          x.denominator *
          assembled(digits_.size(),
                    [&](std::size_t k) {
                      Random random(digits_.size(), scramble);
                      __uint128_t sum = 0;
                      for (const std::uint64_t digit : digits_[k])
                        sum += __uint128_t{digit} * (1 + (random.next() >> 40U));
                      return (Integer(static_cast<std::uint64_t>(sum >> 64U)) << 64U) + static_cast<std::uint64_t>(sum);
                    }) %
          modulus;
      const std::optional<Integer> factor = evident_denominator(mixed, modulus);
      if (!factor) return std::nullopt;
      x.denominator *= *factor;
      bits = bit_length(Integer(mixed * *factor % modulus));
    }
    const std::size_t count = std::min(digits_.size(), static_cast<std::size_t>(bits) / kDigitBits + 2);
    modulus = power(count);
    x.numerators.resize(residual_.size());
    parallel_for(residual_.size(), static_cast<double>(count * count), [&](std::size_t i) {
      throw_if_interrupted();
      x.numerators[i] = x.denominator * assembled(count, [&](std::size_t k) { return digits_[k][i]; }) % modulus;
    });
    return x;
  }

  const WholeSystem& system_;
  Residue one_;
  std::vector<Residue> inverse_scales_;
  std::optional<Elimination<Residue>> factors_;
  std::vector<Integer> residual_;
  std::vector<std::vector<std::uint64_t>> digits_;
};

}  // namespace

Fractions solve_by_lifting(const SparseRows<Rational>& a, std::vector<Integer> b) {
  const WholeSystem system(a, std::move(b));
  for (Residue one(1, 1);; one.gap += 2) {
    if (mpz_probab_prime_p(gmp(Integer(one.prime())), 1) == 0) continue;
    if (Lifting lifting(system, one); lifting.is_regular()) return lifting.solve();
  }
}

}  // namespace couplet::bicausal
