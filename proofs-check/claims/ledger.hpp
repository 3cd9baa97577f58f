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

struct PlacedCheck : Check {
  std::string place{};                            ///< where it was made, such as "k = 3"
  std::optional<std::uint64_t> generated_case{};  ///< if that was in such a case of an audit
};

/// The same, with "at".
Json to_json(const PlacedCheck& check, std::string_view claim_id);

class Ledger {
 public:
  struct Entry {
    Claim claim;
    std::uint64_t checks = 0;
    std::uint64_t cases = 0;  ///< of the ledgers that were added, those in which a check applied
    std::optional<PlacedCheck> worst{};
    double tightness = 0;
    std::optional<PlacedCheck> failed_step{};  ///< the one that fails by most

    [[nodiscard]] Verdict verdict() const { return worst ? worst->verdict : Verdict::not_applicable; }
  };

  /// Lists the claim, if it is new.
  Entry& entry_of(const Claim& claim);
  void record(const Claim& claim, const std::vector<Check>& checks, const std::string& place);
  /// Takes in the ledger of one trial. Of equally bad checks the earlier is kept.
  void add(const Ledger& trial, const std::string& place, std::optional<std::uint64_t> generated_case = std::nullopt);

  /// The worst verdict of one claim, or of all; `not_applicable` if nothing was checked.
  [[nodiscard]] Verdict verdict(std::string_view claim_id) const;
  [[nodiscard]] Verdict verdict() const;

  /// In the order in which the claims were first recorded.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// A result's "claims". The worst check is the tightest among those with the worst verdict.
  [[nodiscard]] Json to_json() const;

  /// Sets "claims" in the result, and the status and message if a claim is refuted or undecided. A step that
  /// fails with the constants as stated sets them too, since the proof or couplet is then wrong.
  void conclude(Outcome& outcome) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace couplet
