// Certificates for couplet-check, as docs/certificates.md specifies them. The claims are the enclosures that the
// command prints, so what is verified is what was printed.
#pragma once

#include <functional>

#include "src/bridge/solve.hpp"
#include "src/distance/confidence.hpp"
#include "src/formats/json.hpp"
#include "src/imf/run.hpp"

namespace couplet {

/// Writes a number as an enclosure of it. It is called from several threads.
using Printer = std::function<Enclosure(const Real&)>;

/// Those of the keys that the object has.
inline Json selected(const Json& object, std::initializer_list<std::string_view> keys) {
  Json members;
  for (const std::string_view key : keys) {
    if (const Json* value = object.find(key)) members.set(key, *value);
  }
  return members;
}

/// `version` is the first format that has all of its keys.
inline Json certificate_of(std::string_view kind, Json problem, Json claims, Json hints, int version = 1) {
  Json root = Json::object({{"format_version", version}, {"certificate", kind}});
  root.set("problem", std::move(problem));
  root.set("claims", std::move(claims));
  root.set("hints", std::move(hints));
  return root;
}

// The certificate of the optimum, whose hints that of an IMF run shares. They are of format version 2.

/// The spare bits of a result that is to be certified. A checker's δ_e are those of the true kernel, and rounding K
/// moves each by up to nm times its error.
Bits spare_bits_for_checker(const BridgeProblem& problem);

/// `claims` are enclosures that contain those of the result, which has those spare bits.
Json bridge_certificate(const BridgeProblem& problem, const BridgeResult& result, Json claims);

/// The witness's levels and tree with this scaling, for a checker that works at `precision` bits or more.
Json cut_hints(const OptimumWitness& witness, Bits precision, Json scaling, const std::vector<Rational>& shifts);

/// Hints from which a checker that works at `precision` bits encloses π* to `accuracy` bits.
Json optimum_hints(const BridgeProblem& problem, Bits accuracy, Bits precision);

/// Hints from which it gets the rational π* of a Markov reference exactly.
Json optimum_hints(const BridgeProblem& problem, const Matrix<Rational>& optimum, Bits precision);

/// {"k", "kl"}, with "kl_reverse" and "kl_half_step" where the iterate has them.
Json divergences_json(const ImfIterate& iterate, const Printer& print);

/// Its claims are the run's numbers as `print` writes them, to `digits`. The checker recomputes the trace, and its
/// enclosures must fall inside those. So the hints are tighter than both the run's precision and its smallest
/// divergence need. Throws LimitError past the precision limit.
Json imf_certificate(const BridgeProblem& problem, const ImfRun& run, int digits, const Printer& print);

/// The ends, rounded outward.
Enclosure print_confidence(const ConfidenceInterval& interval);

/// The solution has its bounds, and an interval that is not trivial has its proof. `print` writes each claim.
Json distance_certificate(const DistanceProblem& problem, const DistanceSolution& solution, const Printer& print,
                          const std::optional<ConfidenceInterval>& interval = std::nullopt);

}  // namespace couplet
