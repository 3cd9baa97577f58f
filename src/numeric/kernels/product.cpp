// The product of positive matrices. docs/error-bounds.md derives the bounds used here.
#include "src/numeric/kernels/product.hpp"

#include <cfenv>
#include <cmath>

#include "src/base/execution.hpp"
#include "src/numeric/kernels/limb_kernels.hpp"
#include "src/numeric/kernels/residue_system.hpp"

namespace couplet {
namespace {

/// Below this size, converting to residues costs more than it saves.
constexpr std::size_t kSmallestResidueSize = 8;
/// The most bits by which fixed point is widened to reach small entries.
constexpr Bits kWidestSpread = 320;
constexpr std::size_t kRowsPerPanel = 28;

/// Σ_k a(i, k) b(k, j), to within FloatingSum::kError.
class LimbDotProduct {
 public:
  LimbDotProduct(const PositiveMatrix& a, const PositiveMatrix& b, PositiveMatrix& result)
      : a_(a), b_(b), result_(result), sum_(result.limbs()), term_(2 * result.limbs()), exponents_(a.columns()) {}

  void compute(std::size_t i, std::size_t j) {
    const std::size_t limbs = result_.limbs();
    const auto in_a = [&](std::size_t k) { return i * a_.columns() + k; };
    const auto in_b = [&](std::size_t k) { return k * b_.columns() + j; };
    Bits top = kNoExponent;
    for (std::size_t k = 0; k < exponents_.size(); ++k) {
      const bool zero = a_.is_zero(in_a(k)) || b_.is_zero(in_b(k));
      exponents_[k] = zero ? kNoExponent : a_.exponent(in_a(k)) + b_.exponent(in_b(k));
      top = std::max(top, exponents_[k]);
    }
    sum_.restart(top);
    for (std::size_t k = 0; k < exponents_.size(); ++k) {
      if (exponents_[k] == kNoExponent || sum_.ignores(exponents_[k])) continue;
      multiply_limbs(term_.data(), a_.top_limbs(in_a(k), limbs), b_.top_limbs(in_b(k), limbs), limbs);
      sum_.add(term_.data(), term_.size(), exponents_[k]);
    }
    sum_.store(result_, i * b_.columns() + j);
  }

 private:
  const PositiveMatrix& a_;
  const PositiveMatrix& b_;
  PositiveMatrix& result_;
  FloatingSum sum_;
  std::vector<mp_limb_t> term_;
  std::vector<Bits> exponents_;
};

/// The largest exponent of each row or each column, and the furthest that a nonzero entry lies below its own.
struct Scaling {
  std::vector<Bits> tops;
  Bits spread = 0;
};

Scaling scaling_of(const PositiveMatrix& a, bool by_rows) {
  Scaling scaling{std::vector<Bits>(by_rows ? a.rows() : a.columns(), kNoExponent)};
  std::vector<Bits> bottoms(scaling.tops.size(), -kNoExponent);
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) {
      const std::size_t entry = i * a.columns() + j;
      if (a.is_zero(entry)) continue;
      const std::size_t line = by_rows ? i : j;
      scaling.tops[line] = std::max(scaling.tops[line], a.exponent(entry));
      bottoms[line] = std::min(bottoms[line], a.exponent(entry));
    }
  }
  for (std::size_t line = 0; line < bottoms.size(); ++line) {
    scaling.spread = std::max(scaling.spread, scaling.tops[line] - bottoms[line]);
  }
  return scaling;
}

/// Row i in fixed point: ⌊centre · 2^(width − top(j))⌋ for each column j.
template <class Top>
void to_fixed_point(const PositiveMatrix& a, std::size_t i, Bits width, Top top, std::vector<mp_limb_t>& out) {
  unrolled(limbs_for(width), [&](std::size_t limbs) {
    out.resize(a.columns() * limbs);
    for (std::size_t j = 0; j < a.columns(); ++j) {
      const std::size_t entry = i * a.columns() + j;
      shift_limbs(&out[j * limbs], limbs, a.mantissa(entry), a.limbs(),
                  a.precision() - a.exponent(entry) + top(j) - width);
    }
  });
}

/// Rows of a and columns of b are scaled to integers below 2^width. With S the inner size, their product T is within
/// S · 2^(width+1) of the scaled product of the centres, and the residue system returns T to within 2^width. So an
/// entry of at least 2^(width + ⌈log2 S⌉ + 3 + wanted) has a relative error of at most 2^−(wanted+1).
class FixedPointProduct {
 public:
  FixedPointProduct(const PositiveMatrix& a, const PositiveMatrix& b)
      : a_(a),
        b_(b),
        result_(a.rows(), b.columns(), std::min(a.precision(), b.precision())),
        rows_(scaling_of(a, true)),
        columns_(scaling_of(b, false)) {
    // Bits far below the error that the factors bring are not worth computing.
    const double inherited = error_of_factors(a, b, result_.precision());
    const Bits spare =
        std::clamp<Bits>(Bits{std::ilogb(inherited + 1)} - 8, 0, std::min<Bits>(result_.precision() - 32, 900));
    const Bits lowest_accepted = result_.precision() - spare + bits_to_count(a.columns()) + 3;
    width_ = lowest_accepted + std::min({rows_.spread, columns_.spread, kWidestSpread}) + 3;
    accepted_length_ = width_ + lowest_accepted + 1;
    result_.set_error(inherited + std::ldexp(1.0, static_cast<int>(spare)) + PositiveMatrix::kTruncation);
  }

  [[nodiscard]] bool fits() const { return ResidueSystem::fits(width_, a_.columns()); }

  PositiveMatrix compute(Instructions instructions) && {
    const auto shared = ResidueSystem::recent(width_, a_.columns(), instructions);
    const ResidueSystem& system = *shared;
    ResiduePlanes right(system.moduli(), b_.rows(), b_.columns());
    const auto conversion_cost = static_cast<double>(b_.columns() * system.moduli() * 2);
    parallel_for(b_.rows(), conversion_cost, [&](std::size_t k) {
      std::vector<mp_limb_t> integers;
      to_fixed_point(b_, k, width_, [&](std::size_t j) { return columns_.tops[j]; }, integers);
      system.convert_row(integers, ResidueSystem::Factor::right, right, k);
    });
    const std::size_t panels = (a_.rows() + kRowsPerPanel - 1) / kRowsPerPanel;
    const double panel_cost = kRowsPerPanel * conversion_cost * (2 + static_cast<double>(a_.columns()) / 60);
    parallel_for(panels, panel_cost, [&](std::size_t panel) {
      compute_rows(system, right, panel * kRowsPerPanel, std::min(kRowsPerPanel, a_.rows() - panel * kRowsPerPanel));
    });
    return std::move(result_);
  }

 private:
  void compute_rows(const ResidueSystem& system, const ResiduePlanes& right, std::size_t first, std::size_t count) {
    ResiduePlanes left(system.moduli(), count, a_.columns());
    std::vector<mp_limb_t> integers;
    for (std::size_t row = 0; row < count; ++row) {
      to_fixed_point(a_, first + row, width_, [&](std::size_t) { return rows_.tops[first + row]; }, integers);
      system.convert_row(integers, ResidueSystem::Factor::left, left, row);
    }
    const ResiduePlanes product = system.multiply(left, right);
    LimbDotProduct by_limbs(a_, b_, result_);
    const std::size_t limbs = system.result_limbs();
    for (std::size_t i = first; i < first + count; ++i) {
      system.recover_row(product, i - first, integers);
      for (std::size_t j = 0; j < b_.columns(); ++j) {
        const mp_limb_t* integer = &integers[j * limbs];
        if (length_of(integer, limbs) + system.dropped_bits() < accepted_length_) {
          by_limbs.compute(i, j);
        } else {
          const Bits scale = system.dropped_bits() + rows_.tops[i] + columns_.tops[j] - 2 * width_;
          result_.set_centre(i * b_.columns() + j, integer, limbs, scale);
        }
      }
    }
  }

  const PositiveMatrix& a_;
  const PositiveMatrix& b_;
  PositiveMatrix result_;
  Scaling rows_;
  Scaling columns_;
  Bits width_ = 0;
  Bits accepted_length_ = 0;
};

}  // namespace

PositiveMatrix product_by_limbs(const PositiveMatrix& a, const PositiveMatrix& b) {
  PositiveMatrix result(a.rows(), b.columns(), std::min(a.precision(), b.precision()));
  parallel_for(a.rows(), static_cast<double>(a.columns()) * nanoseconds_per_row(result), [&](std::size_t i) {
    LimbDotProduct dot(a, b, result);
    for (std::size_t j = 0; j < b.columns(); ++j) dot.compute(i, j);
  });
  result.set_error(error_of_factors(a, b, result.precision()) + FloatingSum::kError);
  return result;
}

PositiveMatrix product_by_residues(const PositiveMatrix& a, const PositiveMatrix& b, Instructions instructions) {
  FixedPointProduct product(a, b);
  // The residues' bounds assume rounding to nearest, which a host program may have changed.
  if (!product.fits() || std::fegetround() != FE_TONEAREST) return product_by_limbs(a, b);
  return std::move(product).compute(instructions);
}

PositiveMatrix operator*(const PositiveMatrix& a, const PositiveMatrix& b) {
  if (std::min({a.rows(), a.columns(), b.columns()}) < kSmallestResidueSize) return product_by_limbs(a, b);
  return product_by_residues(a, b, fastest_instructions());
}

}  // namespace couplet
