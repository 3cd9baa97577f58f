#include <fmt/format.h>

#include "app/commands/bridge.hpp"
#include "app/commands/command.hpp"
#include "app/commands/run.hpp"
#include "proofs-check/certificates/certificate.hpp"
#include "proofs-check/claims/imf/claims.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/base/errors.hpp"

namespace couplet {
namespace {

Json matrix_json(const Matrix<Real>& matrix, int digits) {
  return enclosure_rows(matrix.rows(), matrix.columns(), digits, std::cref(matrix));
}

/// It frees the iterate's checks as it goes.
Json iterate_json(ImfAudit& run, const ImfIterate& iterate, const std::vector<Claim>& claims, Json bounds, int digits) {
  Json node = divergences_json(iterate, [&](const Real& x) { return print_outward(x, digits); });
  node.set("bounds", std::move(bounds));
  if (iterate.coupling) node.set("coupling", matrix_json(*iterate.coupling, digits));
  if (!iterate.transitions.empty()) {
    node.set("transitions",
             json_list(iterate.transitions, [&](const Matrix<Real>& step) { return matrix_json(step, digits); }));
  }
  if (iterate.k == run.checks.size()) return node;
  Json::Array checks;
  for (std::size_t c = 0; c < claims.size(); ++c) {
    for (const Check& check : run.checks[iterate.k][c]) checks.push_back(to_json(check, claims[c].id));
  }
  run.checks[iterate.k].clear();
  node.set("checks", std::move(checks));
  return node;
}

Json sharp_rate_json(const imf::SharpRate& rate, const Rational& tolerance, int digits) {
  Json node = Json::object({{"eigenvalue", print_outward(rate.eigenvalue, digits)},
                            {"limit_decrement", print_outward(rate.limit_decrement, digits)},
                            {"proved_decrement", print_outward(rate.proved_decrement, digits)},
                            {"tolerance", print_outward(tolerance, digits)}});
  if (rate.iterations_to_tolerance)
    node.set("iterations_to_tolerance", Json::Number{rate.iterations_to_tolerance->str()});
  return node;
}

/// The claims about the sharp rate are checked if it is asked for, or if one of their constants is changed.
std::vector<Claim> claims_to_check(const ImfOptions& options, const ConstantOverrides& constants) {
  std::vector<Claim> claims = with_constants(imf::all_claims(), constants);
  const auto local = claims.begin() + std::ssize(imf::global_claims());
  if (!options.sharp_rate && std::ranges::none_of(local, claims.end(), &Claim::is_changed))
    claims.erase(local, claims.end());
  return claims;
}

}  // namespace

Outcome run_imf(const BridgeProblem& problem, const ImfOptions& options, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  require_known_constants(common.constants, imf::all_claims());
  require_interior_time(problem);
  const int digits = common.digits;
  const std::vector<Claim> claims = claims_to_check(options, common.constants);
  ImfAudit run = audit_imf(problem, options, digits, claims);

  // What was certified is written out even after an interruption.
  const ExecutionScope writing(uninterruptible());
  Outcome outcome{new_result("imf", problem.adjustments)};
  add_state_names(problem, outcome.result);
  Json& result = outcome.result;
  result.set("constants", Json::object({{"epsilon_q", print_outward(run.constants.epsilon_q, digits)},
                                        {"m", print_outward(run.constants.m, digits)},
                                        {"kappa", print_outward(run.constants.kappa, digits)},
                                        {"kappa_stopping", print_outward(run.stopping_rate, digits)}}));
  result.set("rates", rates_json(run, digits, common.constants));
  if (run.sharp_rate) result.set("sharp_rate", sharp_rate_json(*run.sharp_rate, options.tolerance, digits));
  if (run.stall) {
    result.set("stall",
               Json::object({{"k", run.stall->k}, {"proved", run.stall->is_proved}, {"reason", run.stall->reason}}));
  }
  result.set("optimum", matrix_json(run.optimum, digits));
  result.set("last_coupling", matrix_json(run.last_coupling, digits));
  Json::Array iterates = bounds_json(run, digits, common.constants);
  parallel_for(iterates.size(), 200'000, [&](std::size_t k) {
    iterates[k] = iterate_json(run, run.iterates[k], claims, std::move(iterates[k]), digits);
  });
  result.set("iterates", std::move(iterates));
  if (!run.stopped.empty()) {
    outcome.status = Status::undecided;
    outcome.message = fmt::format("stopped after iterate {}: {}", run.iterates.back().k, run.stopped);
  }
  try {
    const Printer outward = [&](const Real& x) { return print_outward(x, digits); };
    if (common.certificate) outcome.certificate = imf_certificate(problem, run, digits, outward);
  } catch (const LimitError& error) {
    outcome.status = Status::undecided;
    outcome.message += fmt::format("{}{}", run.stopped.empty() ? "" : "; ", error.what());
  }
  run.ledger.conclude(outcome);
  return outcome;
}

void imf_command(app::Command& command) {
  auto& options = command.make<ImfOptions>();
  command.takes_problem();
  command.value("iterations", "K", "Iterations (default 20, or 2 with " + setting("exact") + ")", options.iterations);
  command.flag("exact", "Iterate in exact rationals", options.exact);
  command.flag("iterates", "Also give every iterate's coupling and transition matrices", options.iterates);
  command.flag("sharp-rate", "Also enclose the limit rate, and prove a rate for every iteration of this run",
               options.sharp_rate);
  command.add({app::Form::value, "tolerance", "T",
               "Count the iterations that bring the divergence to T, by the sharp rate (default 1e-20)",
               [&](const Json& argument) {
                 app::convert(argument, options.tolerance);
                 options.sharp_rate = true;
               }});
  command.takes_constants();
  command.takes_digits();
  command.offers_certificate();
  command.offers_report();
  command.offers_arrays();
  command.solve = [&] { return run_imf(command.bridge_problem(), options, command.common()); };
}

}  // namespace couplet
