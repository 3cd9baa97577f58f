#include <fmt/ranges.h>

#include <set>

#include "proofs-check/audit/audit.hpp"
#include "proofs-check/claims/claim.hpp"
#include "src/base/execution.hpp"

namespace couplet::audit {
namespace {

using formats::Field;
using formats::refuse;

Field required(const Field& parent, std::string_view key) {
  return parent.member(key, "what the audit of a shard wrote");
}

/// Field::count stops at 2^63, and a seed may go beyond.
std::uint64_t whole_word(const Field& field) {
  const Rational value = field.rational();
  if (denominator(value) != 1 || value < 0 || value > UINT64_MAX) field.expected("a whole number below 2^64");
  return numerator(value).convert_to<std::uint64_t>();
}

RunSettings read_shard(const AuditFile& file) {
  const Field root(file.root, file.origin);
  if (!root.find("shard") || !root.find("command")) {
    refuse(file.origin.name, "this is not the result of a shard; merge only the JSON of audits with {}",
           setting("shard"));
  }
  if (required(root, "format_version").count(0) != kResultFormatVersion) {
    refuse(file.origin.name, "another version of couplet wrote it; run that shard again");
  }
  if (root.find("cases_done")) refuse(file.origin.name, "this shard was cut short; run it again");
  const Field selection = required(root, "selection");
  const Field claims = required(selection, "claims");
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < claims.array().size(); ++i) ids.push_back(claims.element(i).text());
  const Field part = required(root, "shard");
  const Shard shard{required(part, "index").count(1), required(part, "count").count(1)};
  if (shard.index > shard.count) required(part, "index").expected("a number from 1 to the count");
  const auto digits = static_cast<int>(std::min<std::size_t>(required(part, "digits").count(1), 100'000'000));
  return {Selection(ids, read_constants(required(selection, "constants"), every_claim())),
          whole_word(required(root, "seed")), whole_word(required(root, "cases")), digits, shard};
}

/// The options that tell one run from another.
std::vector<std::string> options_of(const RunSettings& file) {
  std::vector<std::string> constants;
  for (const auto& [name, value] : file.selection.constants) constants.push_back(name + "=" + constant_text(value));
  return {fmt::format("{} {}", setting("seed"), file.seed),
          fmt::format("{} {}", setting("cases"), file.cases),
          fmt::format("{} I/{}", setting("shard"), file.shard->count),
          fmt::format("{} {}", setting("digits"), file.digits),
          fmt::format("{} [{}]", setting("claim"), fmt::join(file.selection.patterns, ", ")),
          fmt::format("{} [{}]", setting("constant"), fmt::join(constants, ", "))};
}

}  // namespace

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash != std::string::npos) {
    const auto index = formats::whole_number(std::string_view(text).substr(0, slash));
    const auto count = formats::whole_number(std::string_view(text).substr(slash + 1));
    if (index && count && *count > 0 && *index <= *count) return {*index == 0 ? *count : *index, *count};
  }
  refuse(setting("shard"), "{} will not do; give I/N with I from 1 to N, such as 3/8", formats::quote(text));
}

RunSettings settings_of_shards(const std::vector<AuditFile>& files) {
  const RunSettings first = read_shard(files.front());
  const std::vector<std::string> expected = options_of(first);
  std::map<std::uint64_t, std::string> file_of_shard;
  for (const AuditFile& file : files) {
    const RunSettings read = read_shard(file);
    const std::vector<std::string> options = options_of(read);
    if (const auto [own, other] = std::ranges::mismatch(options, expected); own != options.end()) {
      refuse(file.origin.name, "it was made with {}, but {} with {}; merge the shards of one run", *own,
             files.front().origin.name, *other);
    }
    if (const auto [earlier, is_new] = file_of_shard.emplace(read.shard->index, file.origin.name); !is_new) {
      refuse(file.origin.name, "it is shard {}/{}, and so is {}; give each shard once", read.shard->index,
             read.shard->count, earlier->second);
    }
  }
  for (std::uint64_t index = 1; index <= first.shard->count; ++index) {
    if (file_of_shard.contains(index)) continue;
    refuse(files.front().origin.name, "shard {0}/{1} of its run is missing, with {2} of {1} given; give them all",
           index, first.shard->count, files.size());
  }
  return {first.selection, first.seed, first.cases, first.digits};
}

void merge_shards(const std::vector<AuditFile>& files, const RunSettings& run, Ledger& merged) {
  std::set<std::uint64_t> worst_cases;
  std::map<std::string, std::uint64_t> cases;
  std::map<std::string, std::uint64_t> checks;
  for (const AuditFile& file : files) {
    const Field claims = required(Field(file.root, file.origin), "claims");
    for (const Claim& claim : run.selection.claims) {
      const Field node = required(claims, claim.id);
      cases[claim.id] += required(node, "cases").count(0);
      checks[claim.id] += required(node, "checks").count(0);
      if (node.find("worst")) worst_cases.insert(required(node, "worst_case").count(0));
      if (node.find("failed_step")) worst_cases.insert(required(node, "failed_step_case").count(0));
    }
  }
  for (const std::uint64_t index : worst_cases)
    merged.add(examine_case(run, index), fmt::format("case {}", index), index);
  for (const Claim& claim : run.selection.claims) {
    merged.entry_of(claim).cases = cases[claim.id];
    merged.entry_of(claim).checks = checks[claim.id];
  }
}

}  // namespace couplet::audit
