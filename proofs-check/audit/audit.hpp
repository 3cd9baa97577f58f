// The audit: both papers' claims and constants, on generated instances, by search, and on the user's files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proofs-check/audit/cases.hpp"

namespace couplet {
namespace audit {

/// For each constant, a bracket: the weakest value that a certified witness refutes, and the value that is proved.
struct Bracket {
  Claim claim;  ///< as selected
  std::size_t constant = 0;
  std::uint64_t evaluations = 0;
  std::optional<Witness> witness{};
  bool contradicts_proof = false;  ///< the witness refutes the value that is recorded as proved

  [[nodiscard]] const Constant& searched() const { return claim.constants[constant]; }
  [[nodiscard]] std::string name() const { return claim.id + "." + searched().name; }
};

/// Searches every constant of the selected claims, or only those that the selection changes. A value that is asked
/// for, and not proved, is the search's goal and gets far more work. After an interruption the best so far is kept.
std::vector<Bracket> search_constants(const Selection& selection, std::uint64_t seed, int digits);

/// SOMCOT's Theorem 1, measured: the error of independent runs on one instance, against the rate and the bound.
/// These are statistics of a sample. An enclosure contains the statistic, and says nothing certain of the expectation.
struct Convergence {
  struct Row {
    std::uint64_t rounds = 0;
    Rational mean_error;
    Rational quantile;  ///< of the error, at 1 − δ
    Real bound;
  };

  DistanceProblem instance;
  std::size_t seeds = 0;
  Rational delta;
  std::vector<Row> rows{};
  Real fitted_exponent{};  ///< the least-squares slope of ln(mean error) against ln K
  Ledger ledger{};         ///< each quantile against the bound
};

/// `theorem` is about the end of a run.
Convergence measure_convergence(const Claim& theorem, std::uint64_t seed, int digits);

}  // namespace audit

using audit::AuditFile;

struct AuditOptions {
  std::vector<AuditFile> files{};
  bool list = false;
  std::vector<std::string> claims{};  ///< ids of claims or of errata, or patterns such as imf.*; all if empty
  std::optional<std::uint64_t> seed{};
  std::optional<std::uint64_t> cases{};  ///< generated instances
  std::string shard{};                   ///< "I/N", with I from 1 to N; 0 stands for N
  std::string failures{};                ///< the folder in which witnesses are saved
};

/// Each stage adds to it, so one that is cut short loses only its own rest.
struct AuditRun {
  struct UsersProblem {
    std::string name;
    std::optional<ImfAudit> imf{};
  };

  audit::RunSettings settings;
  std::optional<audit::Shard> shard{};
  std::vector<std::string> adjustments{};
  audit::CaseLedger claims{};
  std::uint64_t cases_done = 0;
  std::vector<UsersProblem> problems{};
  std::vector<audit::Bracket> brackets{};
  std::vector<audit::Erratum> errata{};
  std::optional<audit::Convergence> convergence{};
  std::vector<audit::Witness> witnesses{};
  std::string surprise{};  ///< what did not come out as recorded, apart from a claim's verdict
  std::string stopped{};   ///< if not empty: the limit or the interruption that ended it
};

AuditRun audit_claims(const AuditOptions& options, const CommonOptions& common);

}  // namespace couplet
