#include "src/numeric/kernels/residue_system.hpp"

#include <array>
#include <cmath>
#include <deque>
#include <mutex>

#include "src/numeric/kernels/limb_kernels.hpp"

namespace couplet {
namespace {

__extension__ using SignedDoubleLimb = __int128;

/// A limb is cut into three digits of at most 22 bits.
constexpr std::size_t kDigitsPerLimb = 3;
constexpr std::array<unsigned, kDigitsPerLimb + 1> kDigitStart = {0, 22, 43, 64};

constexpr double digit_of(mp_limb_t limb, std::size_t digit) {
  const mp_limb_t mask = (mp_limb_t{1} << (kDigitStart[digit + 1] - kDigitStart[digit])) - 1;
  return static_cast<double>(static_cast<long>((limb >> kDigitStart[digit]) & mask));
}

/// About a thousand primes lie between this and 2^23 − 8, each above 2^22.99.
constexpr long kBelowThePrimes = (1 << 23) - (1 << 14);

std::size_t primes_needed(Bits width, std::size_t terms) {
  return static_cast<std::size_t>((2 * width + bits_to_count(terms) + 2) * 100 / 2299 + 1);
}

/// The low limbs of M and of each M/p are dropped. Their coefficients total less than 2^31, and 2^31 · 2^dropped ≤
/// 2^width.
Bits droppable_bits(Bits width) { return (width - 31) / GMP_NUMB_BITS * GMP_NUMB_BITS; }

/// The representative of least size.
double centred(unsigned long residue, unsigned long prime) {
  return static_cast<double>(residue) - (residue > prime / 2 ? static_cast<double>(prime) : 0);
}

/// Strides that are multiples of 32 doubles would make a column's entries share too few cache lines.
std::size_t padded_stride(std::size_t count) {
  const std::size_t stride = (count + kColumnPadding - 1) / kColumnPadding * kColumnPadding;
  return stride % 32 == 0 ? stride + kColumnPadding : stride;
}

}  // namespace

ResiduePlanes::ResiduePlanes(std::size_t moduli, std::size_t row_count, std::size_t column_count)
    : rows(row_count),
      columns(column_count),
      stride(padded_stride(columns)),
      plane(padded_stride(rows * stride)),
      values(std::make_unique_for_overwrite<double[]>(moduli * plane)) {}

bool ResidueSystem::fits(Bits width, std::size_t terms) { return primes_needed(width, terms) <= kLongestExactSum; }

ResidueSystem::ResidueSystem(Bits width, std::size_t terms, Instructions instructions)
    : instructions_(instructions), input_limbs_(limbs_for(width)), dropped_bits_(droppable_bits(width)) {
  Integer modulus_product = 1;
  for (Integer prime = kBelowThePrimes; moduli() < primes_needed(width, terms); modulus_product *= prime) {
    mpz_nextprime(gmp(prime), gmp(prime));
    primes_.push_back(mpz_get_d(gmp(prime)));
  }
  const mp_limb_t* limbs = mpz_limbs_read(gmp(modulus_product));
  modulus_limbs_.assign(limbs + dropped_bits_ / GMP_NUMB_BITS, limbs + mpz_size(gmp(modulus_product)));
  cofactor_digits_.resize((kDigitsPerLimb * result_limbs() + 1) * moduli());
  for (std::size_t index = 0; index < moduli(); ++index) tabulate_weights(index, modulus_product);
}

std::shared_ptr<const ResidueSystem> ResidueSystem::recent(Bits width, std::size_t terms, Instructions instructions) {
  constexpr std::size_t kKept = 12;
  static std::mutex mutex;
  static std::deque<std::shared_ptr<const ResidueSystem>> kept;
  const std::scoped_lock lock(mutex);
  for (const auto& system : kept) {
    if (system->moduli() == primes_needed(width, terms) && system->input_limbs_ == limbs_for(width) &&
        system->dropped_bits_ == droppable_bits(width) && system->instructions_ == instructions) {
      return system;
    }
  }
  if (kept.size() == kKept) kept.pop_back();
  return kept.emplace_front(std::make_shared<const ResidueSystem>(width, terms, instructions));
}

void ResidueSystem::tabulate_weights(std::size_t index, const Integer& modulus_product) {
  const auto prime = static_cast<unsigned long>(primes_[index]);
  const Integer cofactor = modulus_product / prime;
  Integer inverse = mpz_fdiv_ui(gmp(cofactor), prime);
  mpz_invert(gmp(inverse), gmp(inverse), gmp(Integer(prime)));

  unsigned long left = mpz_get_ui(gmp(inverse));
  unsigned long right = 1;
  for (std::size_t digit = 0; digit < kDigitsPerLimb * input_limbs_; ++digit) {
    left_weights_.push_back(centred(left, prime));
    right_weights_.push_back(centred(right, prime));
    const unsigned bits = kDigitStart[digit % kDigitsPerLimb + 1] - kDigitStart[digit % kDigitsPerLimb];
    left = (left << bits) % prime;
    right = (right << bits) % prime;
  }

  const std::size_t digits = kDigitsPerLimb * result_limbs();
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const Bits limb = dropped_bits_ / GMP_NUMB_BITS + static_cast<Bits>(digit / kDigitsPerLimb);
    cofactor_digits_[digit * moduli() + index] = digit_of(mpz_getlimbn(gmp(cofactor), limb), digit % kDigitsPerLimb);
  }
  cofactor_digits_[digits * moduli() + index] = 1 / primes_[index];
}

void ResidueSystem::convert_row(std::span<const mp_limb_t> integers, Factor factor, ResiduePlanes& planes,
                                std::size_t i) const {
  const std::size_t count = kDigitsPerLimb * input_limbs_;
  std::vector<double> digits(count * planes.stride);
  for (std::size_t limb = 0; limb < input_limbs_; ++limb) {
    double* out = &digits[kDigitsPerLimb * limb * planes.stride];
    for (std::size_t j = 0; j < planes.columns; ++j) {
      const mp_limb_t value = integers[j * input_limbs_ + limb];
      out[j] = digit_of(value, 0);
      out[planes.stride + j] = digit_of(value, 1);
      out[2 * planes.stride + j] = digit_of(value, 2);
    }
  }
  couplet::multiply({.rows = moduli(),
                     .inner = count,
                     .columns = planes.stride,
                     .a = (factor == Factor::left ? left_weights_ : right_weights_).data(),
                     .a_stride = count,
                     .b = digits.data(),
                     .b_stride = planes.stride,
                     .c = planes.row(0, i),
                     .c_stride = planes.plane,
                     .may_fuse = true,
                     .moduli = primes_.data(),
                     .moduli_stride = 1},
                    instructions_);
}

ResiduePlanes ResidueSystem::multiply(const ResiduePlanes& left, const ResiduePlanes& right) const {
  constexpr std::size_t kTermsAtOnce = kLongestExactSum / 2;  // also keeps a strip of `right` in the first cache
  ResiduePlanes product(moduli(), left.rows, right.columns);
  for (std::size_t index = 0; index < moduli(); ++index) {
    for (std::size_t k = 0; k < left.columns; k += kTermsAtOnce) {
      couplet::multiply({.rows = left.rows,
                         .inner = std::min(kTermsAtOnce, left.columns - k),
                         .columns = right.stride,
                         .a = left.row(index, 0) + k,
                         .a_stride = left.stride,
                         .b = right.row(index, k),
                         .b_stride = right.stride,
                         .c = product.row(index, 0),
                         .c_stride = product.stride,
                         .accumulate = k > 0,
                         .may_fuse = true,
                         .moduli = &primes_[index]},
                        instructions_);
    }
  }
  return product;
}

// With y_p the residues, T = Σ y_p M/p − wraps · M. As 0 ≤ T < M/4, `wraps` is the integer nearest to Σ y_p/p, which
// doubles give to within 2^−30.
void ResidueSystem::recover_row(const ResiduePlanes& product, std::size_t i, std::vector<mp_limb_t>& integers) const {
  const std::size_t rows = kDigitsPerLimb * result_limbs() + 1;
  const std::size_t stride = product.stride;
  const auto sums = std::make_unique_for_overwrite<double[]>(rows * stride);
  couplet::multiply({.rows = rows,
                     .inner = moduli(),
                     .columns = stride,
                     .a = cofactor_digits_.data(),
                     .a_stride = moduli(),
                     .b = product.row(0, i),
                     .b_stride = product.plane,
                     .c = sums.get(),
                     .c_stride = stride,
                     .may_fuse = true},
                    instructions_);
  integers.resize(product.columns * result_limbs());
  unrolled(result_limbs(), [&, stride, columns = product.columns](std::size_t limbs) {
    for (std::size_t j = 0; j < columns; ++j) {
      const auto sum = [&](std::size_t digit) { return static_cast<long>(sums[digit * stride + j]); };
      const long wraps = std::lrint(sums[kDigitsPerLimb * limbs * stride + j]);
      SignedDoubleLimb carry = 0;
#pragma GCC unroll 4
      for (std::size_t limb = 0; limb < limbs; ++limb) {
        const std::size_t digit = kDigitsPerLimb * limb;
        carry += sum(digit) + SignedDoubleLimb{sum(digit + 1)} * (1L << kDigitStart[1]) +
                 SignedDoubleLimb{sum(digit + 2)} * (1L << kDigitStart[2]) -
                 SignedDoubleLimb{wraps} * modulus_limbs_[limb];
        integers[j * limbs + limb] = static_cast<mp_limb_t>(carry);
        carry >>= GMP_NUMB_BITS;
      }
      // The dropped limbs can take a tiny T below 0, and then 0 is nearer.
      if (carry < 0) std::fill_n(&integers[j * limbs], limbs, 0);
    }
  });
}

}  // namespace couplet
