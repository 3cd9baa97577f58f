// Arithmetic on Python's Enclosure, by the library's Real.
#include <pybind11/stl.h>

#include <map>

#include "app/commands/arguments.hpp"
#include "app/python/bindings.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"
#include "src/numeric/precision.hpp"

namespace py = pybind11;

namespace couplet::app {
namespace {

/// Nothing where the operation is undefined on all of its arguments.
using Operation = std::optional<Real> (*)(const Real& x, const Real& y, Bits precision);

std::optional<Real> quotient(const Real& x, const Real& y, Bits /*precision*/) {
  return certainly_zero(y) ? std::nullopt : std::optional(x / y);
}

std::optional<Real> raised(const Real& x, const Real& y, Bits precision) {
  const Rational* exponent = y.exact();
  if (exponent != nullptr && denominator(*exponent) == 1 && bit_length(*exponent) < 64) {
    const Real whole = power(x, abs(*exponent), precision);
    return *exponent < 0 ? quotient(1, whole, precision) : whole;
  }
  if (certainly_zero(x) && certainly_less(0, y)) return Real();
  // A negative base has a power wherever the exponent is whole, which the logarithm would miss.
  if (certainly_zero(x) || certainly_less(x, 0)) return std::nullopt;
  if (!certainly_at_most(0, x) && (exponent == nullptr || denominator(*exponent) == 1))
    return Interval::unbounded(precision);
  return exp(y.enclosure(precision) * log(x.enclosure(precision)));
}

py::object calculate(const std::string& name, py::handle first, py::handle second, int digits) {
  using Result = std::optional<Real>;
  static const std::map<std::string, Operation> operations = {
      {"+", [](const Real& x, const Real& y, Bits) -> Result { return x + y; }},
      {"-", [](const Real& x, const Real& y, Bits) -> Result { return x - y; }},
      {"*", [](const Real& x, const Real& y, Bits) -> Result { return x * y; }},
      {"/", quotient},
      {"**", raised},
      {"min", [](const Real& x, const Real& y, Bits) -> Result { return min(x, y); }},
      {"max", [](const Real& x, const Real& y, Bits) -> Result { return max(x, y); }},
      {"abs", [](const Real& x, const Real&, Bits) -> Result { return abs(x); }},
      {"exp", [](const Real& x, const Real&, Bits bits) -> Result { return exp(x.enclosure(bits)); }},
      {"log", [](const Real& x, const Real&,
                 Bits bits) { return certainly_at_most(x, 0) ? Result() : log(x.enclosure(bits)); }},
      {"sqrt", [](const Real& x, const Real&, Bits bits) {
         return certainly_less(x, 0) ? Result() : sqrt(x.enclosure(bits));
       }}};
  const ArithmeticScope arithmetic;
  const Bits precision = bits_for_digits(digits) + 32;
  const Result result =
      operations.at(name)(real_from_python(first, precision), real_from_python(second, precision), precision);
  return result ? to_python(print_outward(*result, digits)) : py::none();
}

void read_end(const std::string& decimal, mpfr_ptr end, mpfr_rnd_t direction) {
  if (mpfr_set_str(end, decimal.c_str(), 10, direction) == 0 && mpfr_nan_p(end) == 0) return;
  throw InputError("an end of an Enclosure is not a number");
}

}  // namespace

Real real_from_python(py::handle value, Bits precision) {
  if (!py::hasattr(value, "_parts")) {
    Rational number;
    convert(from_python(value), number);
    return number;
  }
  const auto [lo, hi, exact] = value.attr("_parts")().cast<std::array<std::string, 3>>();
  // An exact value that has grown past the limit gives way to its ends.
  if (!exact.empty() && static_cast<double>(exact.size()) < limit(Limit::literal_digits)) {
    if (const std::optional<Rational> number = parse_rational(exact)) return *number;
  }
  Interval ends = Interval::zero(precision);
  read_end(lo, ends.writable_lo(), MPFR_RNDD);
  read_end(hi, ends.writable_hi(), MPFR_RNDU);
  return ends;
}

void bind_arithmetic(py::module_& module) { module.def("calculate", calculate); }

}  // namespace couplet::app
