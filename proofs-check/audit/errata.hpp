// What the audit finds in the two texts, with the evidence that is computed afresh on every run.
#pragma once

#include <string>
#include <string_view>

#include "proofs-check/audit/witness.hpp"

namespace couplet::audit {

struct Evidence {
  std::vector<Check> checks{};
  std::vector<Witness> witnesses{};
  bool is_reproduced = true;  ///< every check came out as recorded
};

struct Erratum {
  std::string id;
  std::string_view place;
  std::string_view finding;
  std::string_view status;
  std::vector<std::string_view> claims;  ///< those whose statement or proof it is about
  void (*reproduce)(Evidence&,
                    int digits) = nullptr;  ///< null for a slip that was reported to us, in a text we have not seen
  bool falsifies = false;                   ///< those claims, as the paper prints them
  std::optional<Evidence> evidence{};       ///< once it has been reproduced
};

std::vector<Erratum> every_erratum();

/// What is known of a statement, beyond the instances of one audit.
struct Finding {
  /// "false as printed"; "loose" if it is proved with stronger constants too; "true" if it is proved. With no proof,
  /// as after a change of its constants, "not refuted". And "refuted" if this audit has done that.
  std::string_view word;
  std::string loose_by{};  ///< such as "exponent 3 can be 1/3, or divisor 4 can be 1/32768"
  std::vector<std::string> errata{};
};

Finding finding_of(const Claim& claim, Verdict verdict);

}  // namespace couplet::audit
