// What an audit is about, its generated cases, and each claim's record over many trials.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "proofs-check/audit/errata.hpp"
#include "proofs-check/audit/witness.hpp"

namespace couplet::audit {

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

/// Case i depends only on the seed and i. Of every 16, eight are for IMF, seven are points, and one is a SOMCOT run.
Trial generated_case(std::uint64_t seed, std::uint64_t index);

/// Checks the claims on case `index`. If that passes a limit, they are undecided there.
Ledger examine_case(std::uint64_t seed, std::uint64_t index, std::span<const Claim> claims, int digits);

/// The cases whose number leaves the same remainder as `index` on division by `count`.
struct Shard {
  std::uint64_t index = 1;  ///< from 1 to count
  std::uint64_t count = 1;
};

/// The worst of many trials' ledgers, with counts.
struct CaseLedger {
  struct Counts {
    std::uint64_t cases = 0;  ///< in which at least one check applied
    std::uint64_t checks = 0;
    std::optional<std::uint64_t> worst_case{};  ///< unless the worst check is not from a generated case
    std::optional<std::uint64_t> failed_step_case{};
  };

  Ledger ledger;
  std::map<std::string, Counts> counts;

  /// Lists a claim even if nothing is ever checked.
  void list(const Claim& claim);

  /// Of equally bad checks the earlier is kept.
  void add(const Ledger& trial, const std::string& place, std::optional<std::uint64_t> generated = std::nullopt);
  void add_case(const Ledger& trial, std::uint64_t index);

  /// Adds a shard's part of the cases 0, …, cases − 1 in order, counting them in `done`, until it is interrupted.
  void add_cases(std::uint64_t seed, std::uint64_t cases, Shard shard, std::span<const Claim> claims, int digits,
                 std::uint64_t& done);

  /// A witness for each claim whose worst check is a failure in a generated case.
  [[nodiscard]] std::vector<Witness> failed_cases(std::uint64_t seed, std::span<const Claim> claims, int digits) const;
};

// A long run in parts. A shard checks only its generated cases; the merge adds up their counts, checks again the
// worst case of each, and so has the ledger of the whole run.

/// All that an audit of generated cases depends on.
struct RunSettings {
  Selection selection;
  std::uint64_t seed = 0;
  std::uint64_t cases = 0;
  int digits = 0;
};

/// From "I/N". Throws InputError.
Shard parse_shard(const std::string& text);

/// Throws InputError, naming the files, unless they are the finished shards of one run, each exactly once.
RunSettings settings_of_shards(const std::vector<AuditFile>& files);

void merge_shards(const std::vector<AuditFile>& files, const RunSettings& run, CaseLedger& merged);

}  // namespace couplet::audit
