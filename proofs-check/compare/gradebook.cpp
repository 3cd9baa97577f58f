#include <fmt/ranges.h>

#include <algorithm>

#include "proofs-check/compare/grade.hpp"

namespace couplet::compare {
namespace {

Standard in_float32(Standard standard) {
  standard.is_single = true;
  return standard;
}

bool explains(const Convention& convention, const Quantity& failure, std::size_t failed_entry,
              const std::vector<Quantity>& quantities, const Standard& standard) {
  try {
    const std::optional<Truth> at_failure = convention.truth(failure);
    if (!at_failure || !agrees(failure, *at_failure, standard, failed_entry)) return false;
    return std::ranges::all_of(quantities, [&](const Quantity& yours) {
      const std::optional<Truth> truth = convention.truth(yours);
      return !truth || agrees(yours, *truth, standard);
    });
  } catch (const Interrupted&) {
    throw;
  } catch (const LimitError&) {
    return false;  // the grades stand without a diagnosis
  } catch (const InputError&) {
    return false;  // under that convention there is no problem to solve
  }
}

}  // namespace

Mark Gradebook::record(const Quantity& yours, const Truth& truth) {
  const Grade& added = result_.quantities.emplace_back(grade(yours, truth, standard_));
  result_.total.add(added);
  const bool fails = added.mark == Mark::fail;
  in_float32_.add(fails && in_float32_.mark != Mark::fail ? grade(yours, truth, in_float32(standard_)) : added);
  if (!fails) return added.mark;
  is_float32_ = is_float32_ || yours.is_float32();
  if (yours.k) result_.first_departure = std::min(*yours.k, result_.first_departure.value_or(SIZE_MAX));
  return Mark::fail;
}

void Gradebook::record(const std::vector<Quantity>& quantities, const std::vector<Convention>& conventions) {
  const Quantity* failure = nullptr;
  const Quantity* failed_table = nullptr;
  std::size_t failed_entry = 0;
  for (const Quantity& yours : quantities) {
    if (record(yours, conventions[0].truth(yours).value()) != Mark::fail) continue;
    if (failed_table == nullptr && yours.shape.size() == 2) failed_table = &yours;
    if (failure != nullptr) continue;
    failure = &yours;
    failed_entry = result_.quantities.back().worst.index;
  }
  if (failure == nullptr || (is_float32_ && in_float32_.mark != Mark::fail)) return;
  const Standard standard = is_float32_ ? in_float32(standard_) : standard_;
  const auto fits = [&](const Convention& other) {
    return explains(other, *failure, failed_entry, quantities, standard);
  };
  if (const auto found = std::find_if(conventions.begin() + 1, conventions.end(), fits); found != conventions.end()) {
    return diagnose(found->description);
  }
  if (failed_table == nullptr) return;
  const std::optional<Convention> order = other_state_order(*failed_table, conventions[0]);
  if (order && fits(*order)) diagnose(order->description);
}

void Gradebook::record(Quantity yours, Rational value, const Real& truth) {
  yours.entries = {{.value = std::move(value)}};
  record(yours, Truth::of(truth));
}

void Gradebook::record_not_finite(std::string_view key) {
  record(Quantity{.key = fmt::format("the mass of {}", key), .entries = {{ForeignNumber::Kind::nan, 0}}}, Truth::of(1));
}

void Gradebook::withhold_pass(std::string_view why) {
  result_.total.mark = std::min(result_.total.mark, Mark::consistent);
  note(why);
}

void Gradebook::diagnose(const std::string& description) {
  result_.diagnosis += (result_.diagnosis.empty() ? "" : "; ") + description;
}

std::string Gradebook::explain_failure() {
  if (!result_.diagnosis.empty()) return "; your numbers agree with another convention: " + result_.diagnosis;
  if (in_float32_.mark == Mark::fail) {
    if (is_float32_) note("your numbers could be float32, but its rounding does not explain errors like these");
    return "";
  }
  if (!is_float32_) {
    note(
        "the errors are as small as float32 would make them, but your numbers have more digits: a step may be in "
        "float32, or an iteration may stop early");
    return "";
  }
  // What is smaller than float32's noise has no digits in any program, and is left out as if it had passed by atol.
  result_.total.correct_digits = in_float32_.correct_digits;
  result_.diagnosis = "rounding in float32";
  return fmt::format("; rounding to float32, or to as few digits, explains every error: it needs {} 1e-4 and {} 1e-6",
                     setting("rtol"), setting("atol"));
}

Comparison Gradebook::close() && {
  for (const std::string& sentence : output.notes()) note(sentence);
  const Grade& total = result_.total;
  result_.digits = digits();
  result_.not_graded = output.ungraded();
  if (total.mark == Mark::fail) {
    result_.message = fmt::format("{} of {} {} out of tolerance: {}", total.failed, total.entries,
                                  total.failed == 1 ? "entries is" : "entries are", total.worst.sentence);
    if (result_.first_departure) {
      result_.message += fmt::format("; the first iterate to depart is k = {}", *result_.first_departure);
    }
    result_.message += explain_failure();
  } else if (total.mark == Mark::undecided) {
    result_.message =
        fmt::format("{}: at {} digits that is still on the edge of the tolerance; change {} or {} a little",
                    total.worst.sentence, digits(), setting("rtol"), setting("atol"));
  } else {
    for (const std::string& mistake : blind_spots_) note("this comparison cannot show " + mistake);
  }
  if (!result_.not_graded.empty()) note(fmt::format("not graded: {}", fmt::join(result_.not_graded, ", ")));
  if (total.tied > 0) {
    note(
        fmt::format("{} of your exact values or ends agree with the true ones to {} digits, which is no proof that "
                    "they are equal",
                    total.tied, digits()));
  }
  return std::move(result_);
}

}  // namespace couplet::compare
