// Exact ν_X(x) are long, and so are multiplied in last: ν_X(x, x′) = ν_X(x) P_X(x′|x), and all else is short and whole.
#include "src/somcot/lagrangian.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "src/base/execution.hpp"

namespace couplet::somcot {
namespace {

using bicausal::numerator_over;

/// The terms of L that hold a multiplier or the cost, over one denominator.
class Gradients {
 public:
  Gradients(const Instance& instance, const Dual& dual) : instance_(instance) {
    const std::size_t pairs = instance.shape().pairs();
    // Column 0 is the term of G in s, and column 1 the term that s contributes as an s′.
    const Matrix<Rational> of_pairs = tabulate(pairs, 2, [&](std::size_t s, std::size_t column) {
      return column == 0 ? instance.cost()[s] - dual.v[s] : instance.discount() * dual.v[s];
    });
    const std::array tables = {&dual.alpha[kX], &dual.alpha[kY], &of_pairs};
    for (const Matrix<Rational>* table : tables) common_ = lcm(common_, common_denominator(table->entries()));
    parallel_for(tables.size(), 50 * static_cast<double>(tables[kX]->entries().size()), [&](std::size_t k) {
      (k < 2 ? alpha_[k] : of_pairs_) = tabulate(pairs, tables[k]->columns(), [&](std::size_t s, std::size_t j) {
        return numerator_over((*tables[k])(s, j), common_);
      });
    });
  }

  [[nodiscard]] const Integer& common() const { return common_; }

  /// For each s, what fold(total, s, s′, G(s, s′) · common) leaves of a total that starts at 0.
  template <class Fold>
  [[nodiscard]] std::vector<Integer> fold_rows(Fold fold) const {
    const std::size_t pairs = of_pairs_.rows();
    std::vector<Integer> totals(pairs);
    parallel_for(pairs, 25 * static_cast<double>(pairs), [&](std::size_t s) {
      Integer total;
      Integer of_row;
      Integer entry;
      std::size_t next = 0;
      for (const Integer& alpha_x : alpha_[kX].row(s)) {
        mpz_sub(gmp(of_row), gmp(of_pairs_(s, 0)), gmp(alpha_x));
        for (const Integer& alpha_y : alpha_[kY].row(s)) {
          mpz_sub(gmp(entry), gmp(of_row), gmp(alpha_y));
          entry += of_pairs_(next, 1);
          fold(total, s, next++, entry);
        }
      }
      totals[s] = std::move(total);
    });
    return totals;
  }

  /// Σ over both sides and their states x of ν(x) · choose(side, x, g), where ∂L/∂λ(y|x) = ν(x) g[y].
  template <class Choose>
  [[nodiscard]] Rational over_conditionals(Choose choose) const {
    const PairGrid& shape = instance_.shape();
    Rational total;
    for (const std::size_t side : kSides) {
      std::vector<Integer> g(shape.other_states(side));
      for (std::size_t own = 0; own < shape.states[side]; ++own) {
        const bicausal::IntegerLaw& law = instance_.whole_row(side, shape.pair(side, own, 0));
        for (std::size_t other = 0; other < g.size(); ++other) {
          const std::span<const Integer> alpha = alpha_[side].row(shape.pair(side, own, other));
          g[other] = 0;
          for (std::size_t j = 0; j < law.size(); ++j) {
            mpz_addmul(gmp(g[other]), gmp(law.numerators[j]), gmp(alpha[law.states[j]]));
          }
        }
        total += instance_.visits(side)[own] * (Rational(choose(side, own, g)) / (law.denominator * common_));
      }
    }
    return total;
  }

 private:
  const Instance& instance_;
  Integer common_ = 1;
  BySide<Matrix<Integer>> alpha_;
  Matrix<Integer> of_pairs_;
};

}  // namespace

std::vector<Rational> flow_violations(const Instance& instance, const JointMarginals& marginals) {
  std::vector<Rational> flow = marginals.state;
  for (std::size_t s = 0; s < flow.size(); ++s) flow[s] -= instance.discount() * marginals.arrival[s];
  flow[instance.start()] -= instance.h();
  return flow;
}

Mismatch mismatch_of(const Instance& instance, std::size_t side, const JointTable& step,
                     std::span<const Rational> visits, std::span<const Rational> lambda) {
  const PairGrid& shape = instance.shape();
  Mismatch result{Signs(shape.pairs(), shape.states[side]), 0};
  std::vector<std::size_t> others(shape.other_states(side));
  std::iota(others.begin(), others.end(), 0);
  std::vector<Rational> norms(shape.states[side]);
  parallel_for(norms.size(), 300 * static_cast<double>(shape.pairs()), [&](std::size_t own) {
    const bicausal::IntegerLaw& law = instance.whole_row(side, shape.pair(side, own, 0));
    // The norm is Σ sign · left side − Σ sign · right side.
    Integer left_sides;
    Integer right_sides;
    Integer left;
    Integer right;
    const Fractions conditional(
        others, [&](std::size_t other) -> const Rational& { return lambda[shape.pair(side, own, other)]; });
    for (const std::size_t other : others) {
      const std::size_t s = shape.pair(side, own, other);
      const Rational unit = visits[own] * lambda[s] * fraction(step.denominator, law.denominator);
      Integer signed_law;
      for (std::size_t next = 0, j = 0; next < step.weights.columns(); ++next) {
        const Integer& weight = step.weights(s, next);
        int sign = weight.sign();
        if (j < law.size() && law.states[j] == next) {
          mpz_mul(gmp(left), gmp(weight), mpq_denref(gmp(unit)));
          mpz_mul(gmp(right), gmp(law.numerators[j]), mpq_numref(gmp(unit)));
          sign = std::clamp(left.compare(right), -1, 1);
          signed_law += sign * law.numerators[j++];
        }
        left_sides += sign * weight;
        result.signs(s, next) = static_cast<std::int8_t>(sign);
      }
      right_sides += conditional.numerators[other] * signed_law;
    }
    norms[own] = fraction(left_sides, step.denominator) -
                 visits[own] * fraction(right_sides, conditional.denominator * law.denominator);
  });
  result.norm = sum(norms);
  return result;
}

Violations violations(const Instance& instance, const JointMarginals& marginals, const Conditionals& lambda) {
  const std::vector<Rational> flow = flow_violations(instance, marginals);
  Violations result{.residuals = {l1_norm(flow), {}}};
  for (const Rational& entry : flow) result.flow.push_back(static_cast<std::int8_t>(entry.sign()));
  for (const std::size_t side : kSides) {
    Mismatch found = mismatch_of(instance, side, marginals.step[side], instance.visits(side), lambda[side]);
    result.coherence[side] = std::move(found.signs);
    result.residuals.coherence[side] = std::move(found.norm);
  }
  return result;
}

Rational l1_norm(std::span<const Rational> entries) {
  Rational total;
  for (const Rational& entry : entries) total += abs(entry);
  return total;
}

Conditionals conditionals_of(const Instance& instance, const JointMarginals& marginals) {
  const PairGrid& shape = instance.shape();
  Conditionals lambda = {marginals.state, marginals.state};
  for (const std::size_t side : kSides) {
    for (std::size_t s = 0; s < shape.pairs(); ++s) {
      const Rational& visits = instance.visits(side)[shape.state(side, s)];
      lambda[side][s] = visits == 0 ? fraction(1, shape.other_states(side)) : lambda[side][s] / visits;
    }
  }
  return lambda;
}

Rational lagrangian(const Instance& instance, const JointTable& mu, const Conditionals& lambda, const Dual& dual) {
  const Gradients gradients(instance, dual);
  const std::vector<Integer> rows =
      gradients.fold_rows([&](Integer& total, std::size_t s, std::size_t next, const Integer& entry) {
        mpz_addmul(gmp(total), gmp(mu.weights(s, next)), gmp(entry));
      });
  const auto mean = [&](std::size_t side, std::size_t own, const std::vector<Integer>& g) {
    Rational total;
    for (std::size_t other = 0; other < g.size(); ++other) {
      total += lambda[side][instance.shape().pair(side, own, other)] * g[other];
    }
    return total;
  };
  return fraction(std::reduce(rows.begin(), rows.end()), gradients.common() * mu.denominator) +
         instance.h() * dual.v[instance.start()] + gradients.over_conditionals(mean);
}

Rational least_lagrangian(const Instance& instance, const Dual& dual) {
  const Gradients gradients(instance, dual);
  const std::vector<Integer> rows =
      gradients.fold_rows([](Integer& least, std::size_t, std::size_t next, const Integer& entry) {
        if (next == 0 || entry < least) least = entry;
      });
  const auto least = [](std::size_t, std::size_t, const std::vector<Integer>& g) { return std::ranges::min(g); };
  return fraction(std::ranges::min(rows), gradients.common()) + instance.h() * dual.v[instance.start()] +
         gradients.over_conditionals(least);
}

Dual best_response(const Violations& violations, const Rational& alpha_radius, const Rational& v_radius) {
  const std::array<Rational, 3> by_sign = {alpha_radius, 0, -alpha_radius};
  Dual response;
  for (const std::size_t side : kSides) {
    const Signs& signs = violations.coherence[side];
    response.alpha[side] =
        tabulate(signs.rows(), signs.columns(), [&](std::size_t s, std::size_t j) { return by_sign[1 + signs(s, j)]; });
  }
  for (const std::int8_t sign : violations.flow) response.v.push_back(v_radius * -sign);
  return response;
}

}  // namespace couplet::somcot
