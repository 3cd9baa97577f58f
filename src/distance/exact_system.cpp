#include "src/distance/exact_system.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>
#include <ranges>

#include "src/base/execution.hpp"
#include "src/distance/guess/elimination.hpp"

namespace couplet::bicausal {
namespace {

/// A component whose pivots fill more than this is left to p-adic lifting.
constexpr double kMostFillInRationals = 24;

/// Tarjan's algorithm numbers each component after those that it leads to. Its members are in increasing order.
std::vector<std::vector<std::size_t>> components_of(const std::vector<SparseLaw>& rows) {
  std::vector<std::pair<std::size_t, std::size_t>> moves;
  for (std::size_t from = 0; from < rows.size(); ++from) {
    for (const Atom& atom : rows[from]) moves.emplace_back(from, atom.state);
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, moves.begin(), moves.end(), rows.size());
  std::vector<std::size_t> numbers(rows.size());
  std::vector<std::vector<std::size_t>> components(boost::strong_components(
      graph, boost::make_iterator_property_map(numbers.begin(), get(boost::vertex_index, graph))));
  for (std::size_t node = 0; node < rows.size(); ++node) components[numbers[node]].push_back(node);
  return components;
}

/// Once a row of I − A is cleared of its denominators, it adds about their bits to every unknown (Hadamard's bound).
void require_room_to_solve(const SparseRows<Rational>& a) {
  double bits = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    bits += static_cast<double>(bit_length(common_denominator(a.part(a.weights, i))));
  }
  const auto size = static_cast<double>(a.size());
  require_within(Limit::exact_bits, bits, "an exact linear system");
  require_within(Limit::memory_bytes, size * bits / 2, "an exact linear system");
}

/// The x with x = b + A x.
Fractions solve_whole(const SparseRows<Rational>& a, std::vector<Integer> b) {
  require_room_to_solve(a);
  const Elimination<Rational> system(a, 1, 1, {.fill = kMostFillInRationals});
  if (!system.is_complete()) return solve_by_lifting(a, std::move(b));
  std::vector<Rational> x(b.begin(), b.end());
  system.solve(x);
  return Fractions(x);
}

/// Each component has one denominator, and no fraction is reduced: the gcd of two long numbers is slow, unless they
/// have most of their length in common, as these denominators do.
class ComponentSolver {
 public:
  ComponentSolver(const std::vector<SparseLaw>& rows, const Rational& discount, const std::vector<Rational>& b)
      : rows_(rows), discount_(discount), b_(b), component_(rows.size(), kNone), numerators_(rows.size()) {}

  /// For increasing members, whose other successors are solved.
  void solve(const std::vector<std::size_t>& members) {
    SparseRows<Rational> inner;
    std::map<std::uint32_t, Integer> factors;  // that bring each later component to `common`
    Integer own = 1;
    for (const std::size_t i : members) {
      own = lcm(own, denominator(b_[i]));
      for (const Atom& atom : rows_[i]) {
        Rational weight = discount_ * atom.mass;
        if (component_[atom.state] != kNone) {
          factors.try_emplace(component_[atom.state]);
          own = lcm(own, denominator(weight));
          continue;
        }
        inner.columns.push_back(
            static_cast<std::uint32_t>(std::ranges::lower_bound(members, atom.state) - members.begin()));
        inner.weights.push_back(std::move(weight));
      }
      inner.offsets.push_back(inner.weights.size());
    }
    Integer common = 1;
    for (const auto& [later, factor] : factors) common = lcm(common, denominators_[later]);
    for (auto& [later, factor] : factors) factor = common / denominators_[later];
    std::vector<Integer> right;
    for (const std::size_t i : members) {
      Integer& sum = right.emplace_back(numerator_over(b_[i], own) * common);
      for (const Atom& atom : rows_[i]) {
        if (component_[atom.state] != kNone)
          sum += numerator_over(discount_ * atom.mass, own) * factors[component_[atom.state]] * numerators_[atom.state];
      }
    }
    keep(members, solve_whole(inner, std::move(right)), own, common);
  }

  Fractions finish() {
    Fractions x;
    for (const Integer& part : std::views::reverse(denominators_)) x.denominator = lcm(x.denominator, part);
    require_room(x.denominator, rows_.size());
    parallel_for(denominators_.size(), 1000,
                 [&](std::size_t k) { denominators_[k] = x.denominator / denominators_[k]; });
    parallel_for(rows_.size(), 1000, [&](std::size_t i) { numerators_[i] *= denominators_[component_[i]]; });
    x.numerators = std::move(numerators_);
    return x;
  }

 private:
  void require_room(const Integer& denominator, std::size_t numerators) {
    const auto bits = static_cast<double>(bit_length(denominator));
    bytes_ += bits * static_cast<double>(numerators + 1) / 6;
    require_within(Limit::exact_bits, bits, "an exact solution");
    require_within(Limit::memory_bytes, bytes_, "an exact solution");
  }

  /// Keeps x / (own · common), less what cancels against the short factor `own`.
  void keep(const std::vector<std::size_t>& members, const Fractions& x, const Integer& own, const Integer& common) {
    Integer content = own;
    for (const Integer& numerator : x.numerators) content = gcd(content, numerator);
    for (std::size_t k = 0; k < members.size(); ++k) {
      numerators_[members[k]] = x.numerators[k] / content;
      component_[members[k]] = static_cast<std::uint32_t>(denominators_.size());
    }
    require_room(denominators_.emplace_back(own / content * common * x.denominator), members.size());
  }

  const std::vector<SparseLaw>& rows_;
  const Rational& discount_;
  const std::vector<Rational>& b_;
  std::vector<std::uint32_t> component_;  ///< of each solved unknown
  std::vector<Integer> numerators_;
  std::vector<Integer> denominators_;  ///< of each component
  double bytes_ = 0;
};

}  // namespace

Fractions solve_discounted(const std::vector<SparseLaw>& rows, const Rational& discount,
                           const std::vector<Rational>& b) {
  ComponentSolver solver(rows, discount, b);
  for (const std::vector<std::size_t>& members : components_of(rows)) {
    throw_if_interrupted();
    solver.solve(members);
  }
  return solver.finish();
}

}  // namespace couplet::bicausal
