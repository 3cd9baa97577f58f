// A claim is a whole value: what it says and what it is about, where it comes from, what backs it, its named constants,
// and a function that gives both sides. The audit of a run, the property tests, the search and the reports all use
// that one definition, and its id only names it. Changing a constant is how a test shows that a check can fail.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "proofs-check/claims/check.hpp"
#include "src/base/errors.hpp"
#include "src/formats/outcome.hpp"

namespace couplet {

struct ImfRun;
namespace imf {
struct IterationView;
}
namespace somcot {
class PointView;
struct RegretView;
struct RunView;
}  // namespace somcot

/// The direction in which changing a constant makes the claim say more.
enum class Stronger : std::uint8_t { larger, smaller };

struct Constant {
  std::string name;  ///< its full name is the claim's id, a dot, and this
  Rational value;    ///< as stated, unless changed
  std::string meaning;
  Stronger stronger = Stronger::larger;
  Rational proved;  ///< the strongest value for which the claim is proved, with the other constants as stated
  bool is_divisor = false;
  std::optional<Rational> changed_from{};

  [[nodiscard]] const Rational& stated() const { return changed_from ? *changed_from : value; }
  void change_to(const Rational& changed);
};

/// A decimal, with an exponent if it is tiny or huge, or "p/q" if that is shorter.
std::string constant_text(const Rational& value);

/// f(p_k) ≤ (1 − rate)^(k − first_k) f(p_0). A rate of 0 says nothing.
struct GuaranteedRate {
  std::string name;
  Real rate;
  std::size_t first_k = 0;
};

/// From weakest to strongest.
enum class Backing : std::uint8_t { tests, written_proof, coq };

std::string_view name_of(Backing backing);

struct Claim {
  /// A view is one iterate, point or run, with everything about it that claims share. There is no check where the claim
  /// says nothing about it. A check's name may hold a $name too.
  template <class View>
  using Sides = std::vector<Check> (*)(const View&, const Claim&);

  std::string id;
  std::string wording;  ///< with $name for each constant: see `worded`
  std::string source{};
  bool is_ours = false;  ///< the statement or its constants; otherwise it is a paper's, as printed
  std::string hypotheses{};
  bool is_probabilistic = false;  ///< then no instance can refute it, and its constants are not searched
  std::string coq_theorem{};      ///< empty if the claim has no machine-checked proof
  std::string written_proof{};    ///< the page of the manual that proves it, if one does
  std::vector<Constant> constants{};
  std::variant<Sides<imf::IterationView>, Sides<somcot::PointView>, Sides<somcot::RegretView>, Sides<somcot::RunView>>
      sides{};
  GuaranteedRate (*guarantee)(const ImfRun&, const Claim&) = nullptr;  ///< if it gives IMF a rate
  bool takes_specimens = false;      ///< it is also checked on the couplings that are built to test it
  std::string outside_hypotheses{};  ///< such as "N = 0", where an erratum checks it beyond them

  template <class View>
  [[nodiscard]] bool is_about() const {
    return std::holds_alternative<Sides<View>>(sides);
  }
  /// The claim must be about such a view. The names are left unworded, which saves a search much time.
  template <class View>
  [[nodiscard]] std::vector<Check> sides_on(const View& view) const {
    return std::get<Sides<View>>(sides)(view, *this);
  }
  [[nodiscard]] std::vector<Check> check(const auto& view) const { return worded(sides_on(view)); }

  /// The value of one of `constants`. Throws std::out_of_range for any other name.
  [[nodiscard]] const Rational& constant(std::string_view name) const;
  /// Takes those of the overrides that name its constants, and tells whether there was one.
  bool override_constants(const ConstantOverrides& overrides);
  [[nodiscard]] bool is_changed() const;

  /// With each $name replaced by that constant's value, as one would write it: "$factor·κ" is "κ" for a factor of 1,
  /// "m^$exponent" is "m³" for 3, and a fraction is put in parentheses.
  [[nodiscard]] std::string worded(std::string_view formula) const;
  [[nodiscard]] std::vector<Check> worded(std::vector<Check> checks) const;
  /// The statement that is checked, and its source. Both show any constant that was changed, and a hypothesis that
  /// was dropped.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string attribution() const;
  /// The proofs are of the claim as stated, so only tests back a changed one.
  [[nodiscard]] Backing backing() const;
};

std::vector<Claim> with_constants(std::vector<Claim> claims, const ConstantOverrides& overrides);

// A misspelt claim or constant must not pass for a check of the stated one.

/// Throws InputError, which offers the nearest known names, unless `name` is known.
void require_known_name(std::string_view option, const std::string& name, std::vector<std::string> known);

/// Throws InputError unless each override names a constant of one of the claims, and any divisor is positive.
void require_known_constants(const ConstantOverrides& overrides, const std::vector<Claim>& claims,
                             std::string_view option = setting("constant"));

}  // namespace couplet
