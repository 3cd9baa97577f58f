// The commands as functions. docs/schemas/result.schema.json describes their results.
#pragma once

#include "src/formats/outcome.hpp"
#include "src/formats/problem_reader.hpp"

namespace couplet {

// Each is in the header of its driver.
struct AuditOptions;
struct CompareOptions;
struct ConfidenceInterval;
struct ImfOptions;
struct ImfRun;
struct SomcotOptions;

/// Iterative Markovian Fitting, with every claim checked on every iterate.
Outcome run_imf(const BridgeProblem& problem, const ImfOptions& options, const CommonOptions& common);

struct DistanceOptions {
  bool exact = false;
  bool all_pairs = false;
  bool coupling = false;
  Rational delta = Rational(1) / 20;  ///< the confidence interval may miss with this probability
};

/// A run that ends early has fewer digits, and neither "pairs" nor "coupling_kernel".
Outcome run_distance(const DistanceProblem& problem, const DistanceOptions& options, const CommonOptions& common);

/// SOMCOT, with every claim checked at checkpoints.
Outcome run_somcot(const DistanceProblem& problem, const SomcotOptions& options, const CommonOptions& common);

Outcome run_audit(const AuditOptions& options, const CommonOptions& common);

/// See compare_output. The status is `refuted` if an entry fails.
Outcome run_compare(const Problem& problem, const Json& output, const Origin& origin, const CompareOptions& options,
                    const CommonOptions& common);

// The parts that two results share.

/// An array of {"name", "rate"}: the guaranteed rates, each with its "claim", then the one observed in the last
/// iteration. "iterations_per_digit" is ln 10 / −ln(1 − rate), unless the rate is 0 or too close to 1.
Json rates_json(const ImfRun& run, int digits, const ConstantOverrides& constants = {});

/// For each iterate: claim id → the bound on f(p_k) that it gives from f(p_0).
Json::Array bounds_json(const ImfRun& run, int digits, const ConstantOverrides& constants);

/// Sets "confidence_interval", "delta" and, where it applies, "confidence_note" in a result.
void describe_confidence(const DistanceProblem& problem, const ConfidenceInterval& interval, Json& result);

/// Sets "metric", "discount", "state_counts" and "start" in a result, and "model" and "states" where they apply.
void describe_chains(const DistanceProblem& problem, Json& result);

}  // namespace couplet
