// Quantities against their true values. A pass and a fail are both proved; what is neither needs more digits.
#pragma once

#include <functional>
#include <optional>

#include "proofs-check/compare/compare.hpp"
#include "proofs-check/compare/output.hpp"

namespace couplet::compare {

struct Truth {
  Sizes shape{};
  /// Nothing stands for +∞.
  std::function<std::optional<Real>(std::size_t entry)> at;
  /// Names an entry, where its index would not.
  std::function<std::string(std::size_t entry)> name{};
  /// Tells the entries that nothing defines, such as the transitions from a state without mass. They are skipped.
  std::function<bool(std::size_t entry)> is_free{};

  static Truth of(const std::optional<Real>& value) {
    return {.at = [value](std::size_t) { return value; }};
  }
  /// The matrix must outlive it.
  static Truth of_matrix(const Matrix<Real>& matrix);
  /// Of the given shape, with the entry source(k) of this one in place k.
  [[nodiscard]] Truth rearranged(Sizes sizes, std::function<std::size_t(std::size_t)> source) const;
  /// With its last two axes exchanged.
  [[nodiscard]] Truth transposed() const;
  [[nodiscard]] Truth times(std::function<Real(std::size_t entry)> factor) const;
  [[nodiscard]] Truth times(const Real& factor) const {
    return times([factor](std::size_t) { return factor; });
  }
};

/// How strictly to grade, and how well the true values are known.
struct Standard {
  Tolerance tolerance;
  int digits = 0;
  bool is_last = false;    ///< no more digits will follow
  bool is_single = false;  ///< also allow what rounding in float32 usually costs
};

/// A negative mass fails, and so does an enclosure or an exact value that misses the truth, whatever the tolerance.
Grade grade(const Quantity& yours, const Truth& truth, const Standard& standard);

/// Whether no entry is proved to fail. It looks at `suspect` first.
bool agrees(const Quantity& yours, const Truth& truth, const Standard& standard, std::size_t suspect = 0);

/// Another way to read the definitions: what each quantity would then be, or nothing where that is not known.
struct Convention {
  std::string description;
  std::function<std::optional<Truth>(const Quantity&)> truth;
};

/// If `table` looks like its truth under `ours` with the rows and the columns in another order, the convention that
/// puts every table of its size in that order. It is a guess, made in doubles.
std::optional<Convention> other_state_order(const Quantity& table, const Convention& ours);

/// The grades of one output at one precision, and what explains a failure.
class Gradebook {
 public:
  Gradebook(const Output& yours, const CompareOptions& given, Standard standard)
      : output(yours), options(given), standard_(std::move(standard)) {}

  const Output& output;
  const CompareOptions& options;

  /// What true values need.
  [[nodiscard]] int digits() const { return standard_.digits; }
  [[nodiscard]] const Standard& standard() const { return standard_; }
  [[nodiscard]] bool is_empty() const { return result_.total.entries == 0; }
  [[nodiscard]] Mark mark() const { return result_.total.mark; }

  Mark record(const Quantity& yours, const Truth& truth);

  /// Grades the quantities by the first convention, which is couplet's. If one fails, it names the first other
  /// convention that explains them all, or else another order of the states.
  void record(const std::vector<Quantity>& quantities, const std::vector<Convention>& conventions);

  /// For one number that was derived from the output.
  void record(Quantity yours, Rational value, const Real& truth);

  /// Fails a table that cannot be summed.
  void record_not_finite(std::string_view key);

  /// Something in the output was checked only against itself, so the whole is at best `consistent`.
  void withhold_pass(std::string_view why);

  void diagnose(const std::string& description);
  void note(std::string_view sentence) { result_.notes.emplace_back(sentence); }
  /// If the output passes, it is told that this mistake would have passed too.
  void cannot_show(std::string_view mistake) { blind_spots_.emplace_back(mistake); }
  void measure(std::string_view key, const Real& value) { result_.measurements.emplace_back(key, value); }
  Ledger& ledger() { return result_.ledger ? *result_.ledger : result_.ledger.emplace(); }

  Comparison close() &&;

 private:
  [[nodiscard]] std::string explain_failure();

  Standard standard_;
  Comparison result_;
  Grade in_float32_{""};     ///< the total, with the failures graded again at float32's tolerance
  bool is_float32_ = false;  ///< a quantity that fails is made of such numbers
  std::vector<std::string> blind_spots_;
};

}  // namespace couplet::compare
