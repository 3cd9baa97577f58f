// Keeps, for each claim, the worst verdict over a run and its tightest check. A step of its proof that fails is kept
// apart, and refutes nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proofs-check/claims/claim.hpp"
#include "src/formats/outcome.hpp"

namespace couplet {

/// {"claim", "check", "verdict"}, with "relation", "left", "right" and "slack" if it applies, and "note" if it has one.
Json to_json(const Check& check, std::string_view claim_id);

class Ledger {
 public:
  struct Entry {
    Claim claim;
    std::size_t checks = 0;
    std::optional<Check> worst{};
    double tightness = 0;
    std::string place{};
    std::optional<Check> failed_step{};  ///< the one that fails by most
    std::string failed_step_place{};

    [[nodiscard]] Verdict verdict() const { return worst ? worst->verdict : Verdict::not_applicable; }
  };

  /// Lists the claim, and counts its checks. `place` is where they were made, such as "k = 3".
  /// Tells whether one of them is now the worst check, or the failed step.
  bool record(const Claim& claim, const std::vector<Check>& checks, const std::string& place);

  /// The worst verdict of one claim, or of all; `not_applicable` if nothing was checked.
  [[nodiscard]] Verdict verdict(std::string_view claim_id) const;
  [[nodiscard]] Verdict verdict() const;

  /// In the order in which the claims were first recorded.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// A result's "claims": id → {"verdict", "statement", "source", "checks": a count, "worst": a check and its "at"}.
  /// The worst check is the tightest among those with the worst verdict. "statement" is the one that was checked:
  /// "changed" gives the constants that are not as stated. "failed_step" is a check too, with its "at".
  [[nodiscard]] Json to_json() const;

  /// Sets "claims" in the result, and the status and message if a claim is refuted or undecided. A step that
  /// fails with the constants as stated sets them too, since the proof or couplet is then wrong.
  void conclude(Outcome& outcome) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace couplet
