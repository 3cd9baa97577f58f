// The tables of imf and of bridge.
#include <fmt/format.h>

#include "app/report/charts.hpp"
#include "app/report/table.hpp"

namespace couplet::app {
namespace {

constexpr std::size_t kMostIterates = 12;
constexpr std::size_t kMostStatesBesideAnAudit = 6;

/// π*, and the last iterate's coupling if there is one, on one key.
std::string coupling_maps(const Json& result) {
  std::vector<HeatMap> maps;
  for (const auto& [title, key] :
       {std::pair{"The optimal coupling π*", "optimum"}, {"The last iterate's coupling", "last_coupling"}}) {
    if (const auto matrix = member_at(result, key).grid())
      maps.push_back(matrix_map(title, *matrix, {"the first state", 0, state_names(result, "rows")},
                                {"the last state", 0, state_names(result, "columns")}));
  }
  return draw(maps, "mass");
}

Table coupling_table(std::string title, const Json& result, std::string_view key) {
  return matrix_table(std::move(title), result.at(key), state_names(result, "rows"), state_names(result, "columns"));
}

std::string divergence_chart(const Json& result) {
  LineChart chart{.title = "Divergence against each bound",
                  .caption =
                      "Each bound starts from KL(p_0‖p*). Bounds that coincide at this scale share a line. An exact 0 "
                      "is not drawn.",
                  .x = {"iteration k", true},
                  .y = {"KL(p_k‖p*)"}};
  const auto label = [&](const std::string& id) {
    for (const Json& rate : elements_at(result, "rates")) {
      if (cell(rate, "claim") == id) return fmt::format("{} = {} ({})", cell(rate, "name"), cell(rate, "rate", 2), id);
    }
    return id;
  };
  for (const Json& iterate : elements_at(result, "iterates")) {
    chart.plot("the run", false, iterate.at("k"), iterate.find("kl"));
    for (const auto& [id, bound] : members_at(iterate, "bounds")) chart.plot(label(id), true, iterate.at("k"), &bound);
  }
  return draw(chart);
}

std::string imf_answer(const Json& result) {
  const Json::Array& iterates = elements_at(result, "iterates");
  std::string outlook;
  if (const Json* stall = result.find("stall")) {
    outlook = fmt::format("From iteration {} the run {} short of the optimum: {}. ", cell(*stall, "k"),
                          *stall->at("proved").boolean() ? "stalls" : "seems to stall", cell(*stall, "reason"));
  }
  if (const Json* rate = result.find("sharp_rate")) {
    outlook += fmt::format("Every iteration, the later ones too, is proved to remove a share of at least {}. ",
                           cell(*rate, "proved_decrement", kDigitsAtAGlance));
  }
  return fmt::format("By iteration {}, the divergence from the optimum has gone from {} to {}. {}{}",
                     cell(iterates.back(), "k"), cell(iterates.front(), "kl", kDigitsAtAGlance),
                     cell(iterates.back(), "kl", kDigitsAtAGlance), outlook, verdicts_in_a_sentence(result));
}

Table sharp_rate_table(const Json& result) {
  const Json& rate = member_at(result, "sharp_rate");
  Table table{.title = "The sharp rate"};
  add_fact(table, "λ, the largest eigenvalue of the linearised iteration", rate, "eigenvalue", kDigitsInATable);
  add_fact(table, "1 − λ², the least share removed in the limit", rate, "limit_decrement", kDigitsInATable);
  add_fact(table, "proved for every iteration of this run", rate, "proved_decrement", kDigitsInATable);
  add_fact(table, fmt::format("iterations proved to reach {}", cell(rate, "tolerance", kDigitsAtAGlance)), rate,
           "iterations_to_tolerance");
  return table;
}

}  // namespace

Table rates_table(const Json& result) {
  return listing("The share of KL that an iteration removes", elements_at(result, "rates"),
                 {{"rate", "name"},
                  {"guaranteed by", "claim"},
                  {"value", "rate"},
                  {"iterations per digit", "iterations_per_digit"}});
}

std::vector<Table> imf_tables(const Json& result) {
  Table facts{.title = "Iterative Markovian Fitting", .lead = imf_answer(result)};
  const Json::Array& iterates = elements_at(result, "iterates");
  add_fact(facts, "iterations K", iterates.back(), "k");
  add_fact(facts, "KL(p_K‖p*)", iterates.back(), "kl");
  const Json& constants = result.at("constants");
  add_fact(facts, "ε_q, the least probability of a bridge's path", constants, "epsilon_q", kDigitsInATable);
  add_fact(facts, "m, Lemma 2's floor", constants, "m", kDigitsInATable);
  Table rates = rates_table(result);
  rates.figures = [&] { return divergence_chart(result); };
  const auto small_matrix = [&](std::string title, std::string_view key) {
    const auto matrix = result.at(key).grid();
    return matrix && matrix->rows() > kMostStatesBesideAnAudit ? Table{}
                                                               : coupling_table(std::move(title), result, key);
  };
  return {facts,
          rates,
          sharp_rate_table(result),
          verdict_table(result),
          tightest_checks_table(result),
          listing("Divergence from the optimum p*", iterates,
                  {{"k", "k"},
                   {"KL(p_k‖p*)", "kl", kDigitsInATable},
                   {"KL(p_{k+1/2}‖p*)", "kl_half_step", kDigitsInATable},
                   {"KL(p*‖p_k)", "kl_reverse", kDigitsInATable}},
                  kMostIterates),
          {.title = "The couplings of the two ends", .figures = [&] { return coupling_maps(result); }},
          small_matrix("The last iterate's coupling", "last_coupling"),
          small_matrix("The optimal coupling π*", "optimum")};
}

std::vector<Table> bridge_tables(const Json& result) {
  Table facts{.title = "Schrödinger bridge",
              .lead = "Below is π*, the coupling of μ and ν that is nearest to the reference in KL divergence."};
  if (result.find("transport_cost") != nullptr) {
    facts.lead += fmt::format(" Its transport cost is {}.", cell(result, "transport_cost", kDigitsAtAGlance));
    facts.rows = {{"transport cost ⟨π*, C⟩", cell(result, "transport_cost")},
                  {"regularized cost ⟨π*, C⟩ + ε KL(π*‖μ ⊗ ν)", cell(result, "regularized_cost")}};
  }
  facts.figures = [&] { return coupling_maps(result); };
  return {facts, coupling_table("The optimal coupling π*", result, "optimum")};
}

}  // namespace couplet::app
