// Problems survive being written and read, and the readers' shortcuts and repairs are exact.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>

#include "proofs-check/search/rapidcheck.hpp"
#include "src/formats/json.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/formats/text.hpp"

namespace couplet {
namespace {

template <class Kind>
Kind written_and_read(const Kind& problem) {
  return std::get<Kind>(read_problem(parse_json(to_json_text(problem_to_json(problem)), "written"), {}));
}

bool same_chain(const Chain& a, const Chain& b) {
  return a.states == b.states && a.rows == b.rows && a.start == b.start && a.empirical == b.empirical &&
         a.names == b.names;
}

bool same_reference(const MarkovReference& a, const MarkovReference& b) {
  if (a.interior_times != b.interior_times || a.repeat != b.repeat) return false;
  if (const auto* steps = std::get_if<Transitions>(&a.steps))
    return steps->matrices == std::get<Transitions>(b.steps).matrices;
  const auto& [kind, alpha] = std::get<Family>(a.steps);
  return kind == std::get<Family>(b.steps).kind && alpha == std::get<Family>(b.steps).alpha;
}
bool same_reference(const StaticKernel& a, const StaticKernel& b) { return a.kernel == b.kernel; }
bool same_reference(GibbsKernel a, GibbsKernel b) {
  return a.cost.spelt_out() == b.cost.spelt_out() && a.cost.forbidden == b.cost.forbidden && a.epsilon == b.epsilon;
}

/// Numbers in reverse, the names most easily mistaken for positions; or none.
std::vector<std::string> draw_names(std::size_t count) {
  std::vector<std::string> names(*rc::gen::arbitrary<bool>() ? count : 0);
  for (std::string& name : names) name = std::to_string(--count);
  return names;
}

std::string draw_digits(std::size_t most) {
  std::string digits(*rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, most)), '0');
  for (char& digit : digits) digit = *rc::gen::elementOf(std::string("00012555689"));
  return digits;
}

TEST_SUITE("formats") {
  TEST_CASE("a bridge problem reads back identically") {
    CHECK(rc::check([] {
      BridgeProblem problem = *gen::bridge_problem();
      problem.row_names = draw_names(problem.mu.size());
      problem.column_names = problem.reference.index() == 0 ? problem.row_names : draw_names(problem.nu.size());
      const BridgeProblem read = written_and_read(problem);
      RC_ASSERT(read.mu == problem.mu && read.nu == problem.nu && read.initial_coupling == problem.initial_coupling);
      RC_ASSERT(read.row_names == problem.row_names && read.column_names == problem.column_names);
      RC_ASSERT(
          std::visit([&]<class Kind>(const Kind& kind) { return same_reference(kind, std::get<Kind>(read.reference)); },
                     problem.reference));
      RC_ASSERT(read.adjustments.empty());
    }));
  }

  TEST_CASE("a distance problem reads back identically") {
    CHECK(rc::check([] {
      DistanceProblem problem = *gen::distance_problem({12, 4, 3});
      problem.x.names = draw_names(problem.x.states);
      problem.x.empirical = *rc::gen::arbitrary<bool>();
      if (*rc::gen::arbitrary<bool>()) problem.y.rows.clear();
      const DistanceProblem read = written_and_read(problem);
      RC_ASSERT(same_chain(read.x, problem.x) && same_chain(read.y, problem.y));
      RC_ASSERT(read.discount == problem.discount && read.start_coupling == problem.start_coupling);
      RC_ASSERT(read.cost.index() == problem.cost.index() && read.adjustments.empty());
      for (std::size_t x = 0; x < read.x.states; ++x) {
        for (std::size_t y = 0; y < read.y.states; ++y)
          RC_ASSERT(cost_at(read.cost, x, y) == cost_at(problem.cost, x, y));
      }
    }));
  }

  TEST_CASE("a rounded coupling is moved only a little, to one with exact marginals") {
    CHECK(rc::check([] {
      BridgeProblem problem = *gen::bridge_problem();
      const Rational unit = fraction(1, 100'000'000);
      const Matrix<Rational> rounded =
          tabulate(problem.mu.size(), problem.nu.size(), [&](std::size_t i, std::size_t j) {
            const Rational mass =
                problem.initial_coupling ? (*problem.initial_coupling)(i, j) : problem.mu[i] * problem.nu[j];
            return Rational(floor_of(mass / unit) + *rc::gen::element(0, 1)) * unit;
          });
      problem.initial_coupling = rounded;
      const Matrix<Rational> repaired = written_and_read(problem).initial_coupling.value();
      for (std::size_t i = 0; i < problem.mu.size(); ++i) RC_ASSERT(sum(repaired.row(i)) == problem.mu[i]);
      for (std::size_t j = 0; j < problem.nu.size(); ++j) RC_ASSERT(sum(transposed(repaired).row(j)) == problem.nu[j]);
      for (std::size_t k = 0; k < rounded.entries().size(); ++k) {
        RC_ASSERT(repaired.entries()[k] >= 0 && abs(repaired.entries()[k] - rounded.entries()[k]) <= 64 * unit);
      }
    }));
  }

  TEST_CASE("a short decimal is read as the general reader reads it") {
    std::size_t taken = 0;
    CHECK(rc::check([&] {
      for (int trial = 0; trial < 20; ++trial) {
        std::string text = *rc::gen::element<std::string>("", "-") + draw_digits(5);
        text += *rc::gen::element<std::string>(".", ".", ".000", "");
        text += draw_digits(24);
        text += *rc::gen::element<std::string>("", "", "e-05", "E+3", "e-9", "e-27", "e-256", "e", "e--1", "/3");
        Rational value = 7;
        if (!formats::read_short_decimal(text, value)) continue;
        ++taken;
        RC_ASSERT(to_string(value) == to_string(parse_rational(text).value()));
      }
    }));
    CHECK(taken > 0);
  }

  TEST_CASE("a decimal is kept as a double only if that double stands for it") {
    CHECK(rc::check([] {
      const std::string text =
          fmt::format("1{}.{}0e{}", draw_digits(3), draw_digits(20), *rc::gen::element(0, -7, 22, -322, 307));
      const std::optional<double> x = formats::as_double(text);
      if (x) RC_ASSERT(parse_rational(fmt::format("{}", *x)).value() == parse_rational(text).value());
      const double nearest = std::strtod(text.c_str(), nullptr);
      if (std::isnormal(nearest)) RC_ASSERT(formats::as_double(fmt::format("{}", nearest)) == std::optional(nearest));
    }));
  }
}

}  // namespace
}  // namespace couplet
