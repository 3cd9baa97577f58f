// The exact solution of a sparse linear system by p-adic lifting (Dixon's method): one sparse elimination modulo a
// prime, and then one substitution for each digit of the solution.
#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "src/base/random.hpp"
#include "src/distance/exact_system.hpp"
#include "src/distance/guess/elimination.hpp"

namespace couplet::bicausal {
namespace {

constexpr std::string_view kTheSystem = "an exact linear system";
constexpr unsigned kDigitBits = 61;
/// A prime q of the denominator escapes this many scrambled sums once in q^8 times.
constexpr std::uint64_t kScrambles = 8;
constexpr double kBytesPerFactorEntry = 240;  ///< for both primes

/// One digit of each unknown.
using Digits = std::vector<std::uint64_t>;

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

/// The digits of the solution in the base of one prime.
class Expansion {
 public:
  Expansion(const WholeSystem& system, Residue one) : system_(system), one_(one), residual_(system.right) {
    SparseRows<Residue> a{system.rows.offsets, system.rows.columns, {}};
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (residue(system.scales[i]) == 0) return;
      inverse_scales_.push_back(one / residue(system.scales[i]));
      for (const Integer& weight : system.rows.part(system.rows.weights, i))
        a.weights.push_back(residue(weight) * inverse_scales_.back());
    }
    const double most = limit(Limit::memory_bytes) / kBytesPerFactorEntry;
    factors_.emplace(a, one, one, Elimination<Residue>::Bounds{.work = limit(Limit::operations), .entries = most});
    require_within(Limit::memory_bytes, entries() * kBytesPerFactorEntry, "an exact linear system, at least,");
    require_within(Limit::operations, factors_->work(), "an exact linear system, at least,");
  }

  /// It is not if the prime divides a denominator or a pivot.
  [[nodiscard]] bool is_regular() const { return factors_ && factors_->is_complete(); }
  [[nodiscard]] double entries() const { return factors_->entries(); }
  [[nodiscard]] std::size_t size() const { return digits_.size(); }
  [[nodiscard]] Integer modulus(std::size_t count) const {
    return pow(Integer(one_.prime()), static_cast<unsigned>(count));
  }

  void add_digit() {
    throw_if_interrupted();
    const SparseRows<Integer>& rows = system_.rows;
    std::vector<Residue> x(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) x[i] = residue(residual_[i]) * inverse_scales_[i];
    factors_->solve<ResidueSum>(x);
    Digits& digit = digits_.emplace_back(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      digit[i] = x[i].value;
      mpz_submul_ui(gmp(residual_[i]), gmp(system_.scales[i]), x[i].value);
      for (std::size_t k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
        mpz_addmul_ui(gmp(residual_[i]), gmp(rows.weights[k]), x[rows.columns[k]].value);
      mpz_divexact_ui(gmp(residual_[i]), gmp(residual_[i]), one_.prime());
    }
  }

  /// A linear function of the solution, modulo p^count: Σ function(digits k) p^k for k < count.
  template <class Function>
  [[nodiscard]] Integer image(std::size_t count, Function function) const {
    Integer sum;
    for (std::size_t k = count; k-- > 0;) {
      sum *= one_.prime();
      sum += function(digits_[k]);
    }
    return sum;
  }

 private:
  [[nodiscard]] Residue residue(const Integer& x) const { return {mpz_fdiv_ui(gmp(x), one_.prime()), one_.gap}; }

  const WholeSystem& system_;
  Residue one_;
  std::vector<Residue> inverse_scales_;
  std::optional<Elimination<Residue>> factors_;
  std::vector<Integer> residual_;
  std::vector<Digits> digits_;
};

using Expansions = std::array<std::optional<Expansion>, 2>;

/// Multiples of the solution, modulo the product of two powers of the primes: by the Chinese remainder theorem.
struct Remainders {
  Remainders(const Expansions& both, std::size_t digits, const Integer& multiple) : expansions(both), count(digits) {
    const Integer first = both[0]->modulus(count);
    const Integer second = both[1]->modulus(count);
    modulus = first * second;
    mpz_invert(gmp(factors[0]), gmp(second), gmp(first));
    factors[0] = multiple * factors[0] % first * second;
    factors[1] = (multiple + modulus - factors[0]) % modulus;
  }

  template <class Function>
  Integer operator()(Function function) const {
    return (factors[0] * expansions[0]->image(count, function) + factors[1] * expansions[1]->image(count, function)) %
           modulus;
  }

  const Expansions& expansions;
  std::size_t count;
  Integer modulus;
  std::array<Integer, 2> factors;
};

/// A scrambled sum of the unknowns, which are not negative, is at least each of them and has their common denominator
/// but for a factor that is usually 1 or small. So the numerators need only about half of the digits.
std::optional<Fractions> reconstruct(const Expansions& both, std::size_t unknowns) {
  const std::size_t count = both[0]->size();
  const Remainders whole(both, count, 1);
  Fractions x;
  Bits bits = 0;
  for (std::uint64_t scramble = 0; scramble < kScrambles; ++scramble) {
    const auto scrambled = [&](const Digits& digits) {
      Random random(count, scramble);
      __uint128_t sum = 0;
      for (const std::uint64_t digit : digits) sum += __uint128_t{digit} * (1 + (random.next() >> 40U));
      return (Integer(static_cast<std::uint64_t>(sum >> 64U)) << 64U) + static_cast<std::uint64_t>(sum);
    };
    const Integer mixed = x.denominator * whole(scrambled) % whole.modulus;
    const Integer factor = small_denominator(mixed, whole.modulus);
    bits = bit_length(Integer(mixed * factor % whole.modulus));
    // It is no accident if the fraction is this much shorter than the digits.
    if (bit_length(factor) + bits + Bits{kDigitBits} >= bit_length(whole.modulus)) return std::nullopt;
    x.denominator *= factor;
  }
  const Remainders numerator(both, std::min(count, static_cast<std::size_t>(bits) / (2 * kDigitBits) + 2),
                             x.denominator);
  x.numerators.resize(unknowns);
  parallel_for(unknowns, static_cast<double>(count * count),
               [&](std::size_t i) { x.numerators[i] = numerator([&](const Digits& digits) { return digits[i]; }); });
  return x;
}

}  // namespace

// Two primes share the digits, so that two threads can. The solution is often far shorter than Hadamard's bound, so it
// is tried for each time the digits grow by an eighth.
Fractions solve_by_lifting(const SparseRows<Rational>& a, std::vector<Integer> b) {
  const WholeSystem system(a, std::move(b));
  const auto size = static_cast<double>(a.size());
  Expansions both;
  parallel_for(2, 1000 * size, [&](std::size_t k) {
    for (Residue one(1, static_cast<std::uint32_t>(1 + 2 * k));; one.gap += 4) {
      if (mpz_probab_prime_p(gmp(Integer(one.prime())), 1) != 0 && both.at(k).emplace(system, one).is_regular()) return;
    }
  });
  for (std::size_t count = 2;; count += count / 8 + 2) {
    const double entries = both[0]->entries();
    const auto digits = static_cast<double>(2 * count);
    require_within(Limit::exact_bits, digits * kDigitBits / 2, kTheSystem);
    require_within(Limit::memory_bytes, entries * kBytesPerFactorEntry + digits * kDigitBits * size / 3, kTheSystem);
    require_within(Limit::operations, entries * digits, kTheSystem);
    parallel_for(2, (entries + 100 * size) * digits / 16, [&](std::size_t k) {
      while (both.at(k)->size() < count) both.at(k)->add_digit();
    });
    if (std::optional<Fractions> x = reconstruct(both, a.size()); x && system.is_solved_by(*x)) return std::move(*x);
  }
}

}  // namespace couplet::bicausal
