// Weights to laws, exactly.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "src/base/execution.hpp"
#include "src/formats/arrays.hpp"

namespace couplet::formats {
namespace {

constexpr double kNanosecondsPerWeight = 150;

bool is_small_miss(const Rational& miss) { return abs(miss) * 1'000'000 <= 1; }

/// result = weight × common, where `common` is a multiple of the weight's denominator.
void scale_to_integer(Integer& result, const Rational& weight, const Integer& common) {
  mpz_divexact(gmp(result), gmp(common), mpq_denref(gmp(weight)));
  mpz_mul(gmp(result), gmp(result), mpq_numref(gmp(weight)));
}

/// The sum of some weights as total/common. Adding integers spares a greatest common divisor for each term.
struct WeightSum {
  Integer total = 0;
  Integer common = 1;

  [[nodiscard]] Rational value() const { return fraction(total, common); }
};

WeightSum add_weights(const std::ranges::range auto& weights, std::string_view place) {
  WeightSum sum;
  for (const Rational& weight : weights) {
    const mpz_srcptr divisor = mpq_denref(gmp(weight));
    if (mpz_cmp_ui(divisor, 1) == 0 || mpz_divisible_p(gmp(sum.common), divisor) != 0) continue;
    mpz_lcm(gmp(sum.common), gmp(sum.common), divisor);
    require_within(Limit::exact_bits, static_cast<double>(bit_length(sum.common)), place);
    throw_if_interrupted();
  }
  const bool integers = sum.common == 1;
  Integer term;
  for (const Rational& weight : weights) {
    if (weight.is_zero()) continue;
    if (!integers) scale_to_integer(term, weight, sum.common);
    mpz_add(gmp(sum.total), gmp(sum.total), integers ? mpq_numref(gmp(weight)) : gmp(term));
  }
  return sum;
}

void divide_weights(std::span<Rational> weights, const WeightSum& sum) {
  const bool words = sum.common == 1 && mpz_fits_ulong_p(gmp(sum.total)) != 0;
  Integer term;
  Integer factor;
  for (Rational& weight : weights) {
    if (weight.is_zero()) continue;
    if (words) {
      const unsigned long count = mpz_get_ui(mpq_numref(gmp(weight)));
      const unsigned long shared = mpz_gcd_ui(nullptr, gmp(sum.total), count);
      mpq_set_ui(gmp(weight), count / shared, mpz_get_ui(gmp(sum.total)) / shared);
    } else {
      scale_to_integer(term, weight, sum.common);
      mpz_gcd(gmp(factor), gmp(term), gmp(sum.total));
      mpz_divexact(mpq_numref(gmp(weight)), gmp(term), gmp(factor));
      mpz_divexact(mpq_denref(gmp(weight)), gmp(sum.total), gmp(factor));
    }
  }
}

/// What every column sums to, 1 or 100, if they roughly do and the rows, whose sums go from `least` to `most`, plainly
/// do not. The matrix then looks like the transpose of a stochastic one, whose rows `normalize` would turn into another
/// chain.
std::optional<int> sum_of_every_column(const NumberArray& matrix, const Rational& least, const Rational& most) {
  constexpr double kRounding = 0.021;  // of entries to whole percents
  if (matrix.shape.size() != 2) return std::nullopt;
  const auto rough = [](const Rational& x) { return abs(x) > 1000 ? 1000 : approximate(x); };
  std::vector<double> sums(matrix.shape[1]);
  for (const Rational& x : matrix.values.entries()) sums[matrix.column_of(x)] += rough(x);
  const int unit = sums[0] < 10 ? 1 : 100;
  const auto miss = [&](double sum) { return std::abs(sum / unit - 1); };
  const double worst = miss(std::ranges::max(sums, {}, miss));
  const double of_rows = std::max(miss(rough(least)), miss(rough(most)));
  return worst < kRounding && of_rows > 0.01 + 2 * worst ? std::optional(unit) : std::nullopt;
}

/// The laws are the rows of a matrix, or else all of a vector. `name(i)` is what a message calls the i-th.
void make_laws(NumberArray& array, const std::function<std::string(std::size_t)>& name, std::string_view key,
               Reading& reading, const std::function<bool(std::size_t)>& may_be_empty = {}) {
  const bool by_rows = array.shape.size() == 2;
  const std::size_t laws = by_rows ? array.shape[0] : 1;
  const auto weights_of = [&](std::size_t i) { return by_rows ? array.row(i) : array.values.entries(); };
  const double cost =
      kNanosecondsPerWeight * static_cast<double>(array.values.entries().size()) / static_cast<double>(laws);
  std::vector<WeightSum> sums(laws);
  std::vector<Rational> totals(laws, 1);
  parallel_for(laws, cost, [&](std::size_t i) {
    for (const Rational& weight : weights_of(i)) {
      if (weight.sign() >= 0) continue;
      refuse(array.place, "{} has the negative entry {}; give probabilities, which are 0 or more (rates are not read)",
             name(i), roughly(weight));
    }
    sums[i] = add_weights(weights_of(i), array.place);
    if (sums[i].total != 0 || !may_be_empty || !may_be_empty(i)) totals[i] = sums[i].value();
    throw_if_interrupted();
  });
  const auto scaled = laws - std::ranges::count(totals, 1);
  if (scaled == 0) return;
  const auto least = std::ranges::min_element(totals);
  const auto most = std::ranges::max_element(totals);
  const auto further = *least + *most == 2 ? std::min(least, most) : *least + *most < 2 ? least : most;
  const std::size_t worst = further - totals.begin();
  const std::optional<int> by_columns =
      is_small_miss(totals[worst] - 1) ? std::nullopt : sum_of_every_column(array, *least, *most);
  double bytes = 0;
  for (std::size_t i = 0; i < laws; ++i) {
    if (totals[i] == 1) continue;
    bytes += static_cast<double>(weights_of(i).size() * bit_length(sums[i].total)) / 4;
    if (totals[i] != 0 && (reading.normalize || is_small_miss(totals[i] - 1))) continue;
    if (by_columns) {
      refuse(array.place,
             "{} sums to {}, but every column sums to {}; transpose it, so that a row holds the moves from its state{}",
             name(worst), roughly(totals[worst]), *by_columns,
             by_columns == 1 ? "" : R"(, and then add "normalize": true)");
    }
    if (totals[i] == 0) {
      refuse(array.place, "{} sums to 0; give it a positive entry{}", name(i),
             by_rows ? ", on the diagonal if that state is absorbing" : "");
    }
    refuse(array.place, R"({} sums to {}, not 1; correct it, or add "normalize": true to scale any weights)", name(i),
           roughly(totals[i]));
  }
  if (by_columns)
    reading.adjustments.push_back(
        fmt::format("{}: it was read by rows, although every column sums to {}", key, *by_columns));
  require_within(Limit::memory_bytes, bytes, array.place + ": scaling");
  parallel_for(laws, cost, [&](std::size_t i) {
    if (totals[i] != 1) divide_weights(weights_of(i), sums[i]);
    throw_if_interrupted();
  });
  const Rational miss = abs(totals[worst] - 1);
  const std::string before =
      is_small_miss(miss) ? "missed 1 by " + roughly(miss) : "summed to " + roughly(totals[worst]);
  reading.adjustments.push_back(
      scaled == 1
          ? fmt::format("{}: {} {} and was scaled to sum to 1", key, name(worst), before)
          : fmt::format("{}: {} rows were scaled to sum to 1; the furthest, {}, {}", key, scaled, name(worst), before));
}

}  // namespace

std::vector<Rational> read_law(const Field& field, States& states, Reading& reading, Rational* total) {
  NumberArray array = read_vector(field, states, reading);
  const std::span<Rational> masses = array.values.entries();
  if (total != nullptr) *total = add_weights(masses, array.place).value();
  make_laws(array, [](std::size_t) { return "the law"; }, field.key(), reading);
  return {std::move_iterator(masses.begin()), std::move_iterator(masses.end())};
}

void make_stochastic(NumberArray& matrix, const States& states, std::string_view key, Reading& reading,
                     const std::function<bool(std::size_t)>& may_be_empty) {
  make_laws(matrix, [&](std::size_t i) { return states.describe(i, "row"); }, key, reading, may_be_empty);
}

Matrix<Rational> read_coupling(const Field& field, std::span<const Rational> mu, std::span<const Rational> nu,
                               States& rows, States& columns, Reading& reading) {
  NumberArray array{.place = field.place(),
                    .values = read_nonnegative_matrix(field, rows, columns, reading, {.unlisted_zeros = true})};
  if (reading.normalize) make_laws(array, [](std::size_t) { return "its total"; }, field.key(), reading);
  const std::size_t height = mu.size();
  std::vector<Rational> lack;
  for (std::size_t i = 0; i < height; ++i) lack.push_back(mu[i] - add_weights(array.row(i), array.place).value());
  for (std::size_t j = 0; j < nu.size(); ++j) {
    const auto entry = [&](std::size_t i) -> const Rational& { return array.values(i, j); };
    lack.push_back(nu[j] -
                   add_weights(std::views::iota(0UL, height) | std::views::transform(entry), array.place).value());
  }
  const auto worst = std::ranges::max_element(lack, {}, [](const Rational& miss) { return abs(miss); });
  if (!is_small_miss(*worst)) {
    const std::size_t k = worst - lack.begin();
    const Rational& marginal = k < height ? mu[k] : nu[k - height];
    refuse(array.place, "{} sums to {}, but {} gives it {}; give a coupling whose marginals are mu and nu",
           k < height ? rows.describe(k, "row") : columns.describe(k - height, "column"), roughly(marginal - *worst),
           k < height ? "mu" : "nu", roughly(marginal));
  }
  if (worst->is_zero()) return std::move(array.values);
  reading.note(field, {fmt::format("its marginals missed mu and nu by up to {}, and mass was moved to make them exact",
                                   roughly(abs(*worst)))});
  repair_marginals(array.values, std::move(lack));
  return std::move(array.values);
}

}  // namespace couplet::formats
