#include <algorithm>

#include "read.hpp"
#include "stop.hpp"

namespace checker {
namespace {

TraceClaims read_trace(const Field& claims, std::size_t states) {
  const Field constants = claims["constants"], iterates = claims["iterates"];
  constants.allow_keys({"epsilon_q", "m", "kappa"});
  iterates.expect(iterates.size() > 0, "at least the iterate 0");
  std::size_t k = 0;
  const auto iterate = [&](const Field& field) {
    field.allow_keys({"k", "kl", "kl_reverse", "kl_half_step", "coupling"});
    field["k"].expect(field["k"].count() == k++, "iterates numbered 0, 1, 2 and so on");
    return IterateClaims{claim(field["kl"]), optional_claim(field, "kl_reverse"), optional_claim(field, "kl_half_step"),
                         field.has("coupling") ? claim_table(field["coupling"], states, states) : Table<Claim>{}};
  };
  return {claim(constants["epsilon_q"]), claim(constants["m"]), claim(constants["kappa"]),
          iterates.each(iterates.size(), iterate), claim_table(claims["last_coupling"], states, states)};
}

Box read_box(const Field& field, const Vector& nu) {
  field.allow_keys({"anchor", "lower", "upper"});
  const std::size_t columns = nu.size() - static_cast<std::size_t>(std::count(nu.begin(), nu.end(), 0));
  field["anchor"].expect(field["anchor"].count() < columns, "an index into the columns of positive mass");
  return {field["anchor"].count(), field["lower"].each(columns, &Field::literal),
          field["upper"].each(columns, &Field::literal)};
}

Cuts read_cuts(const Field& hints, const BridgeProblem& problem) {
  const std::size_t rows = problem.mu.size(), states = rows + problem.nu.size();
  const auto has_mass = [&](std::size_t s) {
    return s < states && (s < rows ? problem.mu[s] : problem.nu[s - rows]) > 0;
  };
  Cuts cuts;
  cuts.levels = hints["levels"].each(states, &Field::count);
  std::size_t state = 0;
  cuts.scaling = hints["scaling"].each(states, [&](const Field& entry) {
    Literal literal = entry.literal();
    const char first = literal.text[std::min(literal.text.find_first_not_of("+0."), literal.text.size())];
    entry.expect(!has_mass(state++) || (first >= '1' && first <= '9'), "a positive number");
    return literal;
  });
  if (hints.has("shifts")) {
    hints["shifts"].expect(problem.form == "cost", "no shifts, as there is no cost");
    cuts.shifts = hints["shifts"].each(states, number);
  }
  cuts.tree = hints["tree"].each(hints["tree"].size(), [&](const Field& edge) {
    const std::vector<std::size_t> ends = edge.counts();
    edge.expect(ends.size() == 2 && has_mass(ends[0]) && has_mass(ends[1]) && (ends[0] < rows) != (ends[1] < rows),
                "a row and a column that have mass");
    return std::pair(ends[0], ends[1]);
  });
  return cuts;
}

BridgeCertificate read_bridge(const Field& root, BridgeProblem problem, bool has_trace) {
  const Field claims = root["claims"], hints = root["hints"];
  const bool has_box = root["format_version"].count() == 1;
  BridgeCertificate certificate;
  if (has_trace) {
    root["problem"]["reference"].expect(problem.interior_times > 0, "transitions with at least one interior time");
    claims.allow_keys({"optimum", "constants", "iterates", "last_coupling"});
    certificate.trace = read_trace(claims, problem.mu.size());
  } else if (problem.form == "cost" && !has_box) {
    claims.allow_keys({"optimum", "transport_cost", "regularized_cost"});
    certificate.transport_cost = optional_claim(claims, "transport_cost");
    certificate.regularized_cost = optional_claim(claims, "regularized_cost");
  } else {
    claims.allow_keys({"optimum"});
  }
  certificate.optimum = claim_table(claims["optimum"], problem.mu.size(), problem.nu.size());
  if (has_box) {
    hints.allow_keys({"precision", "exact_through", "box"});
    certificate.witness = read_box(hints["box"], problem.nu);
  } else if (hints.has("independent")) {
    hints.allow_keys({"precision", "exact_through", "independent"});
    hints["independent"].expect(hints["independent"].flag(), "true");
    certificate.witness = Independent{};
  } else {
    hints.allow_keys({"precision", "exact_through", "levels", "scaling", "shifts", "tree"});
    certificate.witness = read_cuts(hints, problem);
  }
  certificate.precision = hints["precision"].count();
  hints["precision"].expect(certificate.precision >= 2, "at least 2 bits");
  if (certificate.precision > kMaxPrecision) throw past_limit("2^20 bits of precision");
  if (hints.has("exact_through")) certificate.exact_through = hints["exact_through"].count();
  certificate.problem = std::move(problem);
  return certificate;
}

}  // namespace

Certificate read_certificate(const Field& root) {
  const std::string kind = root["certificate"].word({"bridge", "imf", "distance"});
  const std::size_t version = root["format_version"].count();
  root["format_version"].expect(version == 1 || version == 2, "version 1 or 2; a later one needs a later checker");
  root.allow_keys({"format_version", "certificate", "problem", "claims", "hints"});
  Problem problem = read_problem(root["problem"]);
  root["problem"].expect(std::holds_alternative<DistanceProblem>(problem) == (kind == "distance"),
                         "a problem of the certificate's kind");
  if (kind == "distance") return read_distance(root, std::get<DistanceProblem>(std::move(problem)));
  return read_bridge(root, std::get<BridgeProblem>(std::move(problem)), kind == "imf");
}

}  // namespace checker
