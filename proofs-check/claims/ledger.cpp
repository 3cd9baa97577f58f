#include "proofs-check/claims/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/base/errors.hpp"

namespace couplet {
namespace {

constexpr int kDigitsOfASide = 10;
constexpr Bits kLongestExactSide = 256;

/// A side need only decide its check, so a long rational is shown by its enclosure alone.
Enclosure print_side(const Real& side) {
  const bool too_long = side.exact() != nullptr && bit_length(*side.exact()) > kLongestExactSide;
  return print_outward(too_long ? Real(side.enclosure(64)) : side, kDigitsOfASide);
}

std::string changes_of(const Claim& claim) {
  std::string changes = claim.outside_hypotheses.empty() ? "" : " with " + claim.outside_hypotheses;
  for (const Constant& own : claim.constants) {
    if (!own.changed_from) continue;
    changes += fmt::format(" {} {} = {}", changes.empty() ? "with" : "and", own.name, constant_text(own.value));
  }
  return changes;
}

void keep_if_worse(Ledger::Entry& entry, const Claim& claim, const Check& check, const std::string& place,
                   std::optional<std::uint64_t> generated_case) {
  if (check.is_proof_step) {
    if (check.verdict != Verdict::refuted) return;
    if (entry.failed_step && log2_tightness(check) <= log2_tightness(*entry.failed_step)) return;
    entry.failed_step = {check, place, generated_case};
    return;
  }
  const double tightness = log2_tightness(check);
  const bool tighter = check.verdict == entry.verdict() && tightness > entry.tightness;
  if (entry.worst && check.verdict >= entry.verdict() && !tighter) return;
  // Witnesses may bring one claim with several values of its constants.
  if (claim.outside_hypotheses != entry.claim.outside_hypotheses ||
      !std::ranges::equal(claim.constants, entry.claim.constants, {}, &Constant::value, &Constant::value)) {
    entry.claim = claim;
  }
  entry.worst = {check, place, generated_case};
  entry.tightness = tightness;
}

}  // namespace

Json to_json(const Check& check, std::string_view claim_id) {
  Json node = Json::object({{"claim", claim_id}, {"check", check.name}, {"verdict", name_of(check.verdict)}});
  if (check.verdict != Verdict::not_applicable) {
    node.set("relation", check.relation == Relation::equal ? "=" : "<=");
    node.set("left", print_side(check.left));
    node.set("right", print_side(check.right));
    node.set("slack", print_side(check.slack()));
  }
  if (!check.note.empty()) node.set("note", check.note);
  if (check.is_proof_step && check.verdict < Verdict::consistent) node.set("proof_step", true);
  return node;
}

Json to_json(const PlacedCheck& check, std::string_view claim_id) {
  Json node = to_json(static_cast<const Check&>(check), claim_id);
  node.set("at", check.place);
  return node;
}

Ledger::Entry& Ledger::entry_of(const Claim& claim) {
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.claim.id == claim.id; });
  return entry != entries_.end() ? *entry : entries_.emplace_back(Entry{claim});
}

void Ledger::record(const Claim& claim, const std::vector<Check>& checks, const std::string& place) {
  Entry& entry = entry_of(claim);
  for (const Check& check : checks) {
    if (check.verdict != Verdict::not_applicable) ++entry.checks;
    keep_if_worse(entry, claim, check, place, std::nullopt);
  }
}

void Ledger::add(const Ledger& trial, const std::string& place, std::optional<std::uint64_t> generated_case) {
  for (const Entry& other : trial.entries_) {
    Entry& entry = entry_of(other.claim);
    entry.cases += other.checks > 0 ? 1 : 0;
    entry.checks += other.checks;
    for (const auto& kept : {other.worst, other.failed_step}) {
      if (kept)
        keep_if_worse(entry, other.claim, *kept, kept->place.empty() ? place : place + ", " + kept->place,
                      generated_case);
    }
  }
}

Verdict Ledger::verdict(std::string_view claim_id) const {
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.claim.id == claim_id; });
  return entry != entries_.end() ? entry->verdict() : Verdict::not_applicable;
}

Verdict Ledger::verdict() const {
  Verdict worst = Verdict::not_applicable;
  for (const Entry& entry : entries_) worst = std::min(worst, entry.verdict());
  return worst;
}

Json Ledger::to_json() const {
  Json claims = Json::object();
  for (const Entry& entry : entries_) {
    Json& node = claims.set(entry.claim.id, Json::object({{"verdict", name_of(entry.verdict())},
                                                          {"statement", entry.claim.text()},
                                                          {"source", entry.claim.attribution()},
                                                          {"checks", entry.checks}}));
    if (entry.worst) node.set("worst", couplet::to_json(*entry.worst, entry.claim.id));
    if (entry.failed_step) node.set("failed_step", couplet::to_json(*entry.failed_step, entry.claim.id));
    Json changed;
    for (const Constant& own : entry.claim.constants) {
      if (own.changed_from) changed.set(entry.claim.id + "." + own.name, constant_text(own.value));
    }
    if (!changed.is_null()) node.set("changed", std::move(changed));
  }
  return claims;
}

void Ledger::conclude(Outcome& outcome) const {
  outcome.result.set("claims", to_json());
  const auto entry = std::ranges::min_element(entries_, {}, &Entry::verdict);
  if (entry == entries_.end() || !entry->worst) return;
  const auto gap =
      std::ranges::find_if(entries_, [](const Entry& e) { return e.failed_step && !e.claim.is_changed(); });
  if (entry->verdict() == Verdict::refuted) {
    outcome.status = Status::refuted;
    outcome.message = fmt::format("{}{} is refuted at {}: {}", entry->claim.id, changes_of(entry->claim),
                                  entry->worst->place, entry->worst->name);
  } else if (gap != entries_.end()) {
    outcome.status = Status::refuted;
    outcome.message = fmt::format("{} is not refuted, but a step of its proof fails at {}: {}", gap->claim.id,
                                  gap->failed_step->place, gap->failed_step->name);
  } else if (entry->verdict() == Verdict::undecided && outcome.status == Status::done) {
    outcome.status = Status::undecided;
    outcome.message = fmt::format("{} is undecided at {}: {}; more precision may decide it ({}, {})", entry->claim.id,
                                  entry->worst->place, entry->worst->name, setting("digits"), setting("max-precision"));
  }
}

}  // namespace couplet
