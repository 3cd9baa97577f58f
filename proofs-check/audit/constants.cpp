#include <thread>

#include "proofs-check/audit/audit.hpp"
#include "proofs-check/search/search.hpp"
#include "src/base/execution.hpp"

namespace couplet::audit {
namespace {

constexpr double kWorkForABracket = 4'000;
constexpr double kWorkForAGoal = 40'000;
constexpr Bits kClosenessOfABracket = 20;
constexpr Bits kClosenessWhenAsked = 64;

bool is_proved(const Constant& constant) {
  return constant.stronger == Stronger::smaller ? constant.value >= constant.proved : constant.value <= constant.proved;
}

/// What is proved of one constant assumes that the others are as stated.
bool others_are_as_stated(const Bracket& bracket) {
  return std::ranges::all_of(bracket.claim.constants,
                             [&](const Constant& own) { return &own == &bracket.searched() || !own.changed_from; });
}

SearchRequest request_for(const Bracket& bracket, bool is_asked, std::uint64_t seed) {
  const Constant& constant = bracket.searched();
  SearchRequest request{
      .claim = bracket.claim,
      .space = bracket.claim.is_about<imf::IterationView>()  ? imf_space
               : bracket.claim.is_about<somcot::PointView>() ? point_space
                                                             : run_space,
      .judge_of = [&](const Trial& trial, int digits) { return judge_of(bracket.claim, trial, digits); },
      .constant = bracket.constant,
      .goal = constant.proved,
      .closeness = kClosenessOfABracket,
      .work = kWorkForABracket,
      .seed = seed};
  if (!is_asked) return request;
  request.insists = true;
  if (is_proved(constant) && others_are_as_stated(bracket)) {
    request.closeness = kClosenessWhenAsked;
    request.work *= 2;
    return request;
  }
  request.goal = constant.value;
  request.work = kWorkForAGoal;
  if (constant.value != constant.proved) {
    request.closeness += bit_length(floor_of(abs(constant.proved / (constant.value - constant.proved))));
  }
  return request;
}

void search_one(Bracket& bracket, bool is_asked, std::uint64_t seed, int digits) {
  if (bracket.claim.is_probabilistic) return;
  SearchResult found = search(request_for(bracket, is_asked, seed));
  bracket.evaluations = found.evaluations;
  if (!found.best) return;
  Claim refuted = bracket.claim;
  Constant& changed = refuted.constants[bracket.constant];
  changed.change_to(found.best->value);
  bracket.witness = certified({bracket.name(), refuted, std::move(found.best->trial)}, digits);
  bracket.contradicts_proof = bracket.witness && is_proved(changed) && others_are_as_stated(bracket);
}

}  // namespace

std::vector<Bracket> search_constants(const Selection& selection, std::uint64_t seed, int digits) {
  const bool is_asked = !selection.constants.empty();
  std::vector<Bracket> brackets;
  for (const Claim& claim : selection.claims) {
    for (std::size_t i = 0; i < claim.constants.size(); ++i) {
      const Bracket bracket{claim, i};
      if (!is_asked || selection.constants.contains(bracket.name())) brackets.push_back(bracket);
    }
  }
  const auto show_progress = execution().progress;
  const std::thread::id caller = std::this_thread::get_id();
  try {
    parallel_for(brackets.size(), 1e8, [&](std::size_t i) {
      if (show_progress && std::this_thread::get_id() == caller) {
        show_progress("constant", static_cast<double>(i), static_cast<double>(brackets.size()));
      }
      Execution quiet = execution();
      quiet.progress = {};
      quiet.threads = 1;
      const ExecutionScope scope(quiet);
      search_one(brackets[i], is_asked, seed, digits);
    });
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far stands
  }
  return brackets;
}

}  // namespace couplet::audit
