#include "app/commands/bridge.hpp"

#include "app/commands/command.hpp"
#include "proofs-check/certificates/certificate.hpp"
#include "src/base/arithmetic_scope.hpp"
#include "src/formats/matrix_nodes.hpp"
#include "src/numeric/kernels/float128.hpp"
#include "src/numeric/precision.hpp"

namespace couplet {
namespace {

/// With these to spare, the printed digits almost never depend on the path that the guess took. A large problem does
/// without them, so that 20 digits fit the fast kernels.
constexpr Bits kSpareBits = 24;
constexpr double kMostEntriesWithSpareBits = 1 << 14;
constexpr double kBytesPerSolvedEntry = 170;  // a rational of the problem, and the solver's numbers
constexpr double kBytesPerPrintedOptimum = 50;
constexpr double kBytesPerCertifiedOptimum = 700;

class OptimumGrid final : public EnclosureGrid {
 public:
  OptimumGrid(BridgeResult result, int digits)
      : EnclosureGrid(result.coupling.rows(), result.coupling.columns(), digits), result_(std::move(result)) {}

  [[nodiscard]] const BridgeResult& result() const { return result_; }
  [[nodiscard]] Real entry(std::size_t i, std::size_t j) const override { return result_(i, j); }

  void round_row(std::size_t i, mpfr_rnd_t side, std::span<double> ends) const override {
    if (result_.exact || !certainly_zero(result_.remainder)) {
      EnclosureGrid::round_row(i, side, ends);
    } else {
      round_outward(result_.coupling, i, side, ends);
    }
  }

 private:
  BridgeResult result_;
};

}  // namespace

void add_state_names(const BridgeProblem& problem, Json& result) {
  Json states;
  for (const auto& [key, names] : {std::pair{"rows", &problem.row_names}, {"columns", &problem.column_names}}) {
    if (!names->empty()) states.set(key, Json::Array(names->begin(), names->end()));
  }
  if (!states.is_null()) result.set("states", std::move(states));
}

Outcome run_bridge(const BridgeProblem& problem, const BridgeOptions& /*options*/, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  const double entries = static_cast<double>(problem.mu.size()) * static_cast<double>(problem.nu.size());
  const double printed = common.arrays ? 0 : kBytesPerPrintedOptimum + 5.0 * common.digits;
  const double written = common.certificate ? kBytesPerCertifiedOptimum + 10.0 * common.digits : printed;
  require_within(Limit::memory_bytes, entries * (kBytesPerSolvedEntry + written), "the optimum and its output");
  const Bits accuracy = bits_for_digits(common.digits) + (entries <= kMostEntriesWithSpareBits ? kSpareBits : 0);
  const auto grid = std::make_shared<const OptimumGrid>(
      solve_bridge(problem, accuracy, common.certificate ? spare_bits_for_checker(problem) : 0), common.digits);
  const BridgeResult& optimum = grid->result();
  Outcome outcome{.result = new_result("bridge", problem.adjustments)};
  add_state_names(problem, outcome.result);
  if (optimum.transport_cost)
    outcome.result.set("transport_cost", print_outward(*optimum.transport_cost, common.digits));
  if (optimum.regularized_cost)
    outcome.result.set("regularized_cost", print_outward(*optimum.regularized_cost, common.digits));
  outcome.result.set("optimum", Json(grid));
  if (common.certificate) {
    outcome.certificate = bridge_certificate(
        problem, optimum, selected(outcome.result, {"transport_cost", "regularized_cost", "optimum"}));
  }
  return outcome;
}

void bridge_command(app::Command& command) {
  command.takes_problem();
  command.takes_digits();
  command.offers_certificate();
  command.offers_report();
  command.offers_arrays();
  command.solve = [&] { return run_bridge(command.bridge_problem(), {}, command.common()); };
}

}  // namespace couplet
