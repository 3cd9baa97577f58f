#include "src/distance/balls.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/execution.hpp"
#include "src/numeric/flint.hpp"

namespace couplet::bicausal {
namespace {

/// Terms are below 2^70, so this leaves more than 50 bits.
constexpr slong kRadiusPrecision = 128;

class Enclosed {
 public:
  explicit Enclosed(const Rational& x = 0) {
    fmpq_t exact;
    fmpq_init_set_readonly(exact, gmp(x));
    arb_init(ball_);
    arb_set_fmpq(ball_, exact, kRadiusPrecision);
    fmpq_clear_readonly(exact);
  }
  Enclosed(const Enclosed&) = delete;
  Enclosed& operator=(const Enclosed&) = delete;
  ~Enclosed() { arb_clear(ball_); }

  arb_ptr get() { return ball_; }
  /// Adds factor · function(x).
  void add(const Rational& factor, void (*function)(arb_ptr, arb_srcptr, slong), const Rational& x) {
    Enclosed term(x);
    function(term.get(), term.get(), kRadiusPrecision);
    arb_addmul(ball_, Enclosed(factor).get(), term.get(), kRadiusPrecision);
  }

 private:
  arb_t ball_;
};

bool is_known(const Chain& chain, std::size_t state) {
  return !chain.rows[state].empty() && (chain.visits.empty() || chain.visits[state] == 0);
}

/// In increasing order.
std::vector<std::uint32_t> reachable_states(const Chain& chain) {
  std::vector<std::uint32_t> reached;
  std::vector<bool> seen(chain.states);
  const auto reach = [&](std::size_t state) {
    if (!seen[state]) reached.push_back(static_cast<std::uint32_t>(state));
    seen[state] = true;
  };
  for (const Atom& atom : chain.start) reach(atom.state);
  for (std::size_t k = 0; k < reached.size() && reached.size() < chain.states; ++k) {
    const std::uint32_t state = reached[k];
    if (is_known(chain, state)) {
      for (const Atom& atom : chain.rows[state]) reach(atom.state);
    } else if (chain.support.empty()) {
      for (std::size_t next = 0; next < chain.states; ++next) reach(next);
    } else {
      std::ranges::for_each(chain.support[state], reach);
    }
  }
  std::ranges::sort(reached);
  return reached;
}

/// For each set of rows, the maximum of each column.
Matrix<std::int64_t> column_maxima(const Matrix<std::int64_t>& values,
                                   const std::vector<std::vector<std::uint32_t>>& sets) {
  Matrix<std::int64_t> maxima(sets.size(), values.columns(), INT64_MIN);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const std::uint32_t i : sets[set]) {
      for (std::size_t j = 0; j < values.columns(); ++j) maxima(set, j) = std::max(maxima(set, j), values(i, j));
    }
  }
  return maxima;
}

}  // namespace

Rational confidence_radius(const SparseLaw& frequencies, std::uint64_t visits, std::size_t possible,
                           const Rational& risk) {
  Enclosed mixtures;
  for (const Rational& a : {Rational(1), fraction(1, possible)}) {
    // M_a / Π F(i)^N(i), where M_a = Π (a)_N(i) / (ka)_N and (a)_n = Γ(a + n) / Γ(a).
    Enclosed ratio;
    ratio.add(1, arb_lgamma, a * possible);
    ratio.add(-1, arb_lgamma, a * possible + visits);
    ratio.add(-Rational(frequencies.size()), arb_lgamma, a);
    for (const Atom& atom : frequencies) {
      ratio.add(1, arb_lgamma, a + atom.mass * visits);
      ratio.add(-atom.mass * visits, arb_log, atom.mass);
    }
    arb_exp(ratio.get(), ratio.get(), kRadiusPrecision);
    arb_add(mixtures.get(), mixtures.get(), ratio.get(), kRadiusPrecision);
  }
  arb_log(mixtures.get(), mixtures.get(), kRadiusPrecision);
  mixtures.add(1, arb_log, risk / 2);
  Enclosed size;
  arb_get_abs_ubound_arf(arb_midref(size.get()), mixtures.get(), kRadiusPrecision);
  int exponent = 0;
  const double leading = std::frexp(arf_get_d(arb_midref(size.get()), ARF_RND_UP), &exponent);
  const Rational total = times_power_of_two(static_cast<long>(std::ldexp(leading, 20)) + 2, exponent - 20);
  return total / visits;
}

Ball::Ball(const SparseLaw& law) : centre(law) {
  for (const Atom& atom : law) masses.push_back(approximate(atom.mass));
}

std::size_t uncertain_rows(const Chain& chain) {
  std::size_t count = 0;
  for (std::size_t state = 0; state < chain.states; ++state) count += is_known(chain, state) ? 0 : 1;
  return count;
}

Balls::Balls(const Chain& chain, const Rational& risk_per_row) : states(reachable_states(chain)), radii(chain.states) {
  parallel_for(chain.visits.size(), 50'000, [&](std::size_t state) {
    if (chain.visits[state] == 0) return;
    const std::size_t possible = chain.support.empty() ? chain.states : chain.support[state].size();
    radii[state] = confidence_radius(chain.rows[state], chain.visits[state], possible, risk_per_row);
  });
  std::vector<std::uint32_t> number(chain.states);
  for (std::uint32_t k = 0; k < size(); ++k) number[states[k]] = k;
  const auto add = [&](SparseLaw law) -> Ball& {
    for (Atom& atom : law) atom.state = number[atom.state];
    return rows.emplace_back(law);
  };
  for (const std::uint32_t state : states) {
    Ball& ball = add(chain.rows[state]);
    if (is_known(chain, state)) continue;
    if (!chain.support.empty()) {
      successor_sets.emplace_back();
      for (const std::size_t next : chain.support[state]) successor_sets.back().push_back(number[next]);
    } else if (successor_sets.empty()) {
      successor_sets.push_back(states);  // all are reached, and keep their numbers
    }
    ball.possible = static_cast<std::uint32_t>(successor_sets.size() - 1);
    ball.radius = radii[state];
    ball.rough_radius = approximate(ball.radius);
  }
  add(chain.start);
}

PairValues::PairValues(const std::array<Balls, 2>& chains, Matrix<std::int64_t> values)
    : values_(std::move(values)),
      maxima_{column_maxima(values_, chains[0].successor_sets),
              column_maxima(transposed(values_), chains[1].successor_sets)},
      of_both_(column_maxima(transposed(maxima_[1]), chains[0].successor_sets)) {}

}  // namespace couplet::bicausal
