// The audit: both papers' claims and constants, on generated instances, by search, and on the user's files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proofs-check/audit/errata.hpp"

namespace couplet {
namespace audit {

/// What an audit is about: the claims, with their constants as asked for, and the errata.
struct Selection {
  /// With no pattern and no constant, everything. Otherwise the ids that match a pattern, in which * stands for any
  /// text, and the claims that use one of the constants. Throws InputError for a pattern or a name that matches none.
  Selection(std::vector<std::string> asked_patterns, ConstantOverrides asked_constants);

  std::vector<std::string> patterns;
  ConstantOverrides constants;
  std::vector<Claim> claims;
  std::vector<Erratum> errata;
};

/// A problem, a witness, or the result of a shard.
struct AuditFile {
  Json root;
  Origin origin;
};

/// The cases whose number leaves the same remainder as `index` on division by `count`.
struct Shard {
  std::uint64_t index = 1;  ///< from 1 to count
  std::uint64_t count = 1;
};

/// All that an audit of generated cases depends on.
struct RunSettings {
  Selection selection;
  std::uint64_t seed = 0;
  std::uint64_t cases = 0;
  int digits = 0;
  std::optional<Shard> shard{};
};

/// Checks the claims on a generated case, which depends only on the seed and its index. If that passes a limit, they
/// are undecided there.
Ledger examine_case(const RunSettings& run, std::uint64_t index);

/// Adds the shard's part of the cases in order, counting them in `done`, until it is interrupted.
void add_cases(const RunSettings& run, Ledger& ledger, std::uint64_t& done);

/// A witness for each claim whose worst check is a failure in a generated case.
std::vector<Witness> failed_cases(const RunSettings& run, const Ledger& ledger);

// A long run in parts. A shard checks only its generated cases; the merge adds up their counts, checks again the
// worst case of each, and so has the ledger of the whole run.

/// From "I/N". Throws InputError.
Shard parse_shard(const std::string& text);

/// Throws InputError, naming the files, unless they are the finished shards of one run, each exactly once.
RunSettings settings_of_shards(const std::vector<AuditFile>& files);

void merge_shards(const std::vector<AuditFile>& files, const RunSettings& run, Ledger& merged);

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
  std::vector<std::string> adjustments{};
  Ledger ledger{};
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
