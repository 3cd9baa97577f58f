// The rates that the claims guarantee for a run, with the constants that they were checked with.
#include "app/commands/run.hpp"
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet {
namespace {

struct ClaimedRate : GuaranteedRate {
  std::string claim;
};

std::vector<ClaimedRate> guaranteed_rates(const ImfRun& run, const ConstantOverrides& constants) {
  std::vector<ClaimedRate> rates;
  for (const Claim& claim : with_constants(imf::all_claims(), constants)) {
    if (claim.guarantee == nullptr) continue;
    GuaranteedRate rate = claim.guarantee(run, claim);
    if (!certainly_zero(rate.rate)) rates.push_back({std::move(rate), claim.id});
  }
  return rates;
}

/// What is derived for display is shown only where it has the digits that every printed number promises.
void set_if_accurate(Json& object, std::string_view key, const Real& value, int digits) {
  if (has_digits(value, digits)) object.set(key, print_outward(value, digits));
}

Json rate_json(const std::string& name, const Real& rate, const Interval& log_of_ratio, int digits) {
  Json node = Json::object({{"name", name}});
  set_if_accurate(node, "rate", rate, digits);
  const Interval per_digit = -log(Interval(10, log_of_ratio.precision())) / log_of_ratio;
  if (certainly_positive(per_digit)) set_if_accurate(node, "iterations_per_digit", per_digit, digits);
  return node;
}

}  // namespace

Json rates_json(const ImfRun& run, int digits, const ConstantOverrides& constants) {
  const Bits precision = run.precision.relative;
  Json::Array rates;
  for (const ClaimedRate& rate : guaranteed_rates(run, constants)) {
    rates.push_back(rate_json(rate.name, rate.rate, log1p(-rate.rate.enclosure(precision)), digits));
    rates.back().set("claim", rate.claim);
  }
  if (run.iterates.size() < 2) return rates;
  const Real& before = run.iterates[run.iterates.size() - 2].kl;
  const Real& after = run.iterates.back().kl;
  if (certainly_zero(before)) return rates;
  const Real ratio = run.stall && run.stall->stands_still ? Real(1) : after / before;
  rates.push_back(rate_json("observed", 1 - ratio, log(ratio.enclosure(precision)), digits));
  return rates;
}

Json::Array bounds_json(const ImfRun& run, int digits, const ConstantOverrides& constants) {
  Json::Array bounds(run.iterates.size(), Json::object());
  for (const ClaimedRate& rate : guaranteed_rates(run, constants)) {
    const Bits precision = run.precision.relative;
    const Interval factor = (1 - rate.rate).enclosure(precision);
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      set_if_accurate(bounds[k], rate.claim, power(factor, k - std::min(k, rate.first_k)) * run.iterates.front().kl,
                      digits);
    }
  }
  return bounds;
}

}  // namespace couplet
