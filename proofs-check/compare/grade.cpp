#include "proofs-check/compare/grade.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/base/execution.hpp"

namespace couplet::compare {
namespace {

constexpr int kShownDigits = 15;
constexpr std::size_t kEntriesBetweenReports = 1 << 14;
/// The default atol leaves the largest entry of a quantity this many digits, so that 0 never passes for it.
constexpr int kDigitsKeptByAtol = 3;
constexpr double kDigitsPerBit = std::numbers::ln2 / std::numbers::ln10;

/// `atol`, lowered to leave the largest true entry its digits. A divergence is a difference of terms near 1, and so
/// has no digits of its own to keep.
Rational fitted(const Rational& atol, const Quantity& yours, const Truth& truth) {
  const Rational scaled = atol * yours.unit;
  if (yours.nature == Nature::divergence || scaled.is_zero()) return scaled;
  const double enough = approximate_log2(Real(scaled)) + (kDigitsKeptByAtol + 1) / kDigitsPerBit;
  double largest = -HUGE_VAL;
  for (std::size_t entry = 0; entry < yours.entries.size() && largest < enough; ++entry) {
    const std::optional<Real> value = truth.at(entry);
    if (value && certainly_less(0, abs(*value))) largest = std::max(largest, approximate_log2(*value));
  }
  if (largest >= enough || largest == -HUGE_VAL) return scaled;
  // No number that can be written is as small as what lies past this.
  const double places = std::min(kDigitsKeptByAtol - std::floor(largest * kDigitsPerBit), 1e5);
  return std::min(scaled, 1 / power(Rational(10), static_cast<unsigned long>(std::max(places, 0.0))));
}

/// The standard, with the tolerance that this quantity gets.
Standard standard_for(const Quantity& yours, const Truth& truth, Standard standard) {
  auto& [rtol, atol] = standard.tolerance;
  if (!atol) atol = fitted(Tolerance::usual_atol(), yours, truth);
  if (!standard.is_single) return standard;
  // 2^−24 for each of a few thousand roundings. Masses are products, and all else is made by subtraction too.
  rtol = std::max(rtol, fraction(1, 10'000));
  if (yours.nature != Nature::mass) atol = std::max(*atol, fitted(fraction(1, 1'000'000), yours, truth));
  return standard;
}

/// One entry beside its true value.
struct Entry {
  Entry(const Quantity& quantity, const Truth& truths, std::size_t index, const Standard& standard)
      : yours(quantity.entries[index]), truth(truths.at(index)) {
    if (!truth || yours.kind != ForeignNumber::Kind::finite) {
      mark = !truth && yours.kind == ForeignNumber::Kind::plus_infinity ? Mark::pass : Mark::fail;
      return;
    }
    size = quantity.nature == Nature::defect ? Real(1) : abs(*truth);
    error = abs(Real(yours.value) - *truth);
    const Real relative_part = size * standard.tolerance.rtol;
    allowed = relative_part + standard.tolerance.atol.value();
    if (quantity.nature == Nature::bracket) {
      mark = Mark::pass;
      error = 0;
    } else if (certainly_less(allowed, *error)) {
      mark = Mark::fail;
    } else if (certainly_at_most(*error, allowed)) {
      mark = Mark::pass;
      only_by_atol = certainly_less(relative_part, *error);
    }
    if (!quantity.ends.empty() && quantity.ends[index]) {
      hold_to(*quantity.ends[index], standard);
      radius = abs(quantity.ends[index]->hi - quantity.ends[index]->lo) / 2;
    } else if (quantity.nature == Nature::mass && yours.value < 0) {
      fail("a negative mass, ");
    }
  }

  void fail(std::string_view what) {
    mark = Mark::fail;
    only_by_atol = false;
    fault = what;
  }

  /// An end that equals the truth stays inside its enclosure for ever. So once that has twice the end's digits, the
  /// two are taken as tied.
  void hold_to(const Ends& ends, const Standard& standard) {
    if (ends.hi < ends.lo) return fail("an enclosure that is empty, or lacks its own exact value, ");
    if (certainly_less(*truth, ends.lo) || certainly_less(ends.hi, *truth)) {
      return fail(ends.lo == ends.hi ? "said to be exactly " : "an enclosure that misses, centred on ");
    }
    if (mark != Mark::pass || (certainly_at_most(ends.lo, *truth) && certainly_at_most(*truth, ends.hi))) return;
    const auto written = static_cast<double>(std::max(bit_length(numerator(ends.lo)), bit_length(numerator(ends.hi))));
    is_tied = standard.is_last || standard.digits >= 2 * written * kDigitsPerBit + 25;
    if (!is_tied) mark = Mark::undecided;
  }

  [[nodiscard]] double log2_share() const {
    if (!error || !fault.empty()) return mark == Mark::pass ? -HUGE_VAL : HUGE_VAL;
    return certainly_zero(*error) ? -HUGE_VAL : approximate_log2(*error) - approximate_log2(allowed);
  }

  [[nodiscard]] int correct_digits(int most) const {
    if (!error) return mark == Mark::pass ? most : 0;
    const Real farthest = *error + radius;
    if (certainly_zero(farthest)) return most;
    const double digits = (approximate_log2(size) - approximate_log2(farthest)) * kDigitsPerBit - 1e-9;
    return static_cast<int>(std::clamp<double>(digits, 0, most));
  }

  const ForeignNumber& yours;
  std::optional<Real> truth;
  Real size;
  std::optional<Real> error;  ///< nothing if either number is not finite
  Rational radius;            ///< of an enclosure, which has only the digits that all its points have
  Real allowed;
  Mark mark = Mark::undecided;
  bool only_by_atol = false;
  bool is_tied = false;
  std::string_view fault;  ///< what it is, if no tolerance could admit it
};

std::string shown(const ForeignNumber& x) {
  constexpr std::array kWords = {"", "nan", "inf", "-inf"};
  if (x.kind != ForeignNumber::Kind::finite) return kWords.at(static_cast<std::size_t>(x.kind));
  const Enclosure decimals = print_outward(x.value, kShownDigits);
  return decimals.lo == decimals.hi ? decimals.lo : "about " + decimals.lo;
}

std::string shown(const Real& x, int digits) {
  const Enclosure decimals = print_outward(x, digits);
  return decimals.lo == decimals.hi ? decimals.lo : fmt::format("in [{}, {}]", decimals.lo, decimals.hi);
}

Grade misshapen(const Quantity& yours, const Truth& truth) {
  const std::string found = fmt::format("{}", fmt::join(yours.shape, " by "));
  const std::string wanted = fmt::format("{}", fmt::join(truth.shape, " by "));
  const WorstEntry worst{.mark = Mark::fail,
                         .log2_share = HUGE_VAL,
                         .name = yours.name(),
                         .yours = found,
                         .true_size = wanted,
                         .sentence = fmt::format("{} is {}, not {}", yours.name(), found, wanted)};
  return {yours.name(), Mark::fail, yours.entries.size(), yours.entries.size(), 0, 0, 0, worst};
}

}  // namespace

std::string_view name_of(Mark mark) {
  constexpr std::array kNames = {"fail", "undecided", "consistent", "pass"};
  return kNames.at(static_cast<std::size_t>(mark));
}

Truth Truth::of_matrix(const Matrix<Real>& matrix) {
  return {{matrix.rows(), matrix.columns()}, [&matrix](std::size_t entry) { return matrix.entries()[entry]; }};
}

Truth Truth::rearranged(Sizes sizes, std::function<std::size_t(std::size_t)> source) const {
  return {.shape = std::move(sizes),
          .at = [at = at, source](std::size_t entry) { return at(source(entry)); },
          .is_free = [is_free = is_free, source](std::size_t entry) { return is_free && is_free(source(entry)); }};
}

Truth Truth::transposed() const {
  if (shape.size() < 2) return *this;
  Sizes sizes = shape;
  std::swap(sizes.back(), sizes[sizes.size() - 2]);
  return rearranged(sizes, [rows = sizes.back(), columns = shape.back()](std::size_t entry) {
    const std::size_t within = entry % (rows * columns);
    return entry - within + within % rows * columns + within / rows;
  });
}

Truth Truth::times(std::function<Real(std::size_t)> factor) const {
  Truth scaled = *this;
  scaled.at = [at = at, factor = std::move(factor)](std::size_t entry) {
    const std::optional<Real> value = at(entry);
    return value ? *value * factor(entry) : value;
  };
  return scaled;
}

void Grade::add(const Grade& other) {
  const auto rank = [](const WorstEntry& entry) { return std::pair(entry.mark, -entry.log2_share); };
  if (entries == 0 || rank(other.worst) < rank(worst)) worst = other.worst;
  mark = std::min(mark, other.mark);
  entries += other.entries;
  failed += other.failed;
  passed_by_atol += other.passed_by_atol;
  tied += other.tied;
  if (other.correct_digits) correct_digits = std::min(*other.correct_digits, correct_digits.value_or(INT_MAX));
}

Grade grade(const Quantity& yours, const Truth& truth, const Standard& standard) {
  if (yours.shape != truth.shape) return misshapen(yours, truth);
  const Standard own = standard_for(yours, truth, standard);
  Grade result{yours.name()};
  for (std::size_t index = 0; index < yours.entries.size(); ++index) {
    if (index % kEntriesBetweenReports == 0) {
      report_progress("grading", static_cast<double>(index), static_cast<double>(yours.entries.size()));
    }
    if (truth.is_free && truth.is_free(index)) continue;
    const Entry entry(yours, truth, index, own);
    const bool has_digits = !entry.only_by_atol && !yours.is_self_check;
    result.add({"",
                entry.mark,
                1,
                entry.mark == Mark::fail ? 1U : 0U,
                entry.only_by_atol ? 1U : 0U,
                entry.is_tied ? 1U : 0U,
                has_digits ? std::optional(entry.correct_digits(standard.digits)) : std::nullopt,
                {entry.mark, entry.log2_share(), index}});
  }
  WorstEntry& worst = result.worst;
  const Entry entry(yours, truth, worst.index, own);
  const std::string name = truth.name ? truth.name(worst.index) : yours.name(worst.index);
  worst = {.mark = entry.mark,
           .log2_share = entry.log2_share(),
           .index = worst.index,
           .name = name,
           .yours = shown(entry.yours),
           .truth = entry.truth,
           .error = entry.error,
           .allowed = entry.allowed,
           .sentence = fmt::format("{} is {}{}, and the true value is {}", name, entry.fault, shown(entry.yours),
                                   entry.truth ? shown(*entry.truth, 8) : "inf")};
  return result;
}

bool agrees(const Quantity& yours, const Truth& truth, const Standard& standard, std::size_t suspect) {
  if (yours.shape != truth.shape) return false;
  const Standard own = standard_for(yours, truth, standard);
  for (std::size_t k = 0; k < yours.entries.size(); ++k) {
    const std::size_t index = (suspect + k) % yours.entries.size();
    if (truth.is_free && truth.is_free(index)) continue;
    if (Entry(yours, truth, index, own).mark == Mark::fail) return false;
  }
  return true;
}

}  // namespace couplet::compare
