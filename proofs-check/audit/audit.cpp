#include "proofs-check/audit/audit.hpp"

#include <filesystem>

#include "src/base/arithmetic_scope.hpp"
#include "src/base/execution.hpp"

namespace couplet {
namespace audit {
namespace {

constexpr std::uint64_t kDefaultCases = 1'000;
// For a user's problem.
constexpr std::size_t kImfIterations = 20;
constexpr std::uint64_t kRoundsInDoubles = 10'000;
constexpr std::uint64_t kRoundsEnclosed = 20;

/// Whether the file is what some command printed, and so neither a problem nor a witness.
bool is_result(const AuditFile& file) {
  return file.root.find("command") != nullptr && file.root.find("format_version") != nullptr;
}

void make_folder(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    formats::refuse(formats::quote_if_needed(folder), "{}; give {} another folder", error.message(),
                    setting("failures"));
  }
  require_writable((std::filesystem::path(folder) / "witness.json").string());
}

RunSettings settings_of(const AuditOptions& options, const CommonOptions& common) {
  Selection selection(options.claims, common.constants);
  if (!options.shard.empty() && !options.files.empty()) {
    formats::refuse(setting("shard"), "only generated cases are shared out; give files or a shard, not both");
  }
  if (std::ranges::any_of(options.files, is_result)) {
    if (options.seed || options.cases || !options.claims.empty() || !common.constants.empty()) {
      throw InputError(fmt::format("a merge takes {}, {}, {} and {} from the shards; leave them out", setting("seed"),
                                   setting("cases"), setting("claim"), setting("constant")));
    }
    return settings_of_shards(options.files);
  }
  const bool generates = options.files.empty() && !selection.claims.empty();
  return {std::move(selection), options.seed.value_or(0), options.cases.value_or(generates ? kDefaultCases : 0),
          common.digits};
}

class Stages {
 public:
  Stages(const AuditOptions& options, const CommonOptions& common)
      : options_(options), run_{settings_of(options, common)}, merges_(std::ranges::any_of(options.files, is_result)) {
    if (!options.shard.empty()) run_.settings.shard = parse_shard(options.shard);
    if (!merges_) std::ranges::for_each(options.files, [&](const AuditFile& file) { read_input(file); });
    if (!options.failures.empty()) make_folder(options.failures);
    if (!inputs_.empty()) return;
    for (const Claim& claim : selection_.claims) run_.ledger.entry_of(claim);
  }

  AuditRun run() && {
    try {
      for (Input& input : inputs_) audit_input(input);
      const bool is_whole = inputs_.empty() && !run_.settings.shard;
      if (is_whole) reproduce_errata();
      check_cases();
      if (is_whole) bracket_constants();
      if (is_whole) measure_rate();
    } catch (const LimitError& error) {
      run_.stopped = error.what();
    }
    return std::move(run_);
  }

 private:
  struct Input {
    std::string name;
    std::variant<Problem, Witness> content;
  };

  /// A witness's constants give way to the selection's.
  void read_input(const AuditFile& file) {
    Input& input = inputs_.emplace_back(Input{file.origin.name, {}});
    std::function<bool(const Claim&)> is_about_it;
    if (file.root.find("claim") != nullptr) {
      Claim& own = input.content.emplace<Witness>(read_witness(file.root, file.origin)).claim;
      own.override_constants(selection_.constants);
      is_about_it = [&own](const Claim& claim) { return claim.id == own.id; };
    } else {
      const Problem& problem = input.content.emplace<Problem>(read_problem(file.root, file.origin));
      for (const std::string& change : std::visit([](const auto& kind) { return kind.adjustments; }, problem)) {
        run_.adjustments.push_back(input.name + ": " + change);
      }
      is_about_it = [trial = Trial{problem}](const Claim& claim) { return concerns(claim, trial); };
    }
    if (std::ranges::any_of(selection_.claims, is_about_it)) return;
    formats::refuse(input.name, "none of the claims asked for is about it; change {} or {}", setting("claim"),
                    setting("constant"));
  }

  void audit_input(Input& input) {
    try {
      if (auto* witness = std::get_if<Witness>(&input.content)) {
        run_.ledger.add(witness->examine(digits_), input.name);
        if (witness->check.verdict <= Verdict::exceeded) keep(*witness, false);
      } else {
        std::visit([&](const auto& problem) { audit_problem(problem, input.name); }, std::get<Problem>(input.content));
      }
    } catch (const InputError& error) {
      formats::refuse(input.name, "{}", error.what());
    }
  }

  void audit_problem(const BridgeProblem& problem, const std::string& name) {
    require_interior_time(problem);
    const ImfAudit imf =
        audit_imf(problem, {.iterations = kImfIterations}, digits_, claims_about({problem}, selection_.claims));
    run_.ledger.add(imf.ledger, name);
    run_.problems.push_back({name, imf});
    if (!imf.stopped.empty()) throw LimitError(name + ": " + imf.stopped);
  }

  /// A long run in doubles, and a short one of the true iterates for the regrets.
  void audit_problem(const DistanceProblem& problem, const std::string& name) {
    if (!problem.x.has_kernel() || !problem.y.has_kernel()) {
      throw InputError("the claims need both kernels; give each chain its \"transition\"");
    }
    std::vector<Claim> of_regrets;
    std::vector<Claim> others;
    for (const Claim& claim : selection_.claims) {
      (claim.is_about<somcot::RegretView>() ? of_regrets : others).push_back(claim);
    }
    run_.ledger.add(examine({problem, kRoundsInDoubles, {}, seed_, "theorem", false}, others, digits_), name);
    run_.ledger.add(examine({problem, kRoundsEnclosed, {}, seed_}, of_regrets, digits_), name);
    run_.problems.push_back({name});
  }

  void reproduce_errata() {
    for (Erratum erratum : selection_.errata) {
      if (erratum.reproduce != nullptr) erratum.reproduce(erratum.evidence.emplace(), digits_);
      run_.errata.push_back(erratum);
      if (!erratum.evidence) continue;
      for (const Witness& witness : erratum.evidence->witnesses) keep(witness, true);
      if (!erratum.evidence->is_reproduced) run_.surprise = fmt::format("{} did not come out as recorded", erratum.id);
    }
  }

  void check_cases() {
    std::exception_ptr stop;
    try {
      if (merges_) {
        merge_shards(options_.files, run_.settings, run_.ledger);
        run_.cases_done = run_.settings.cases;
      } else {
        add_cases(run_.settings, run_.ledger, run_.cases_done);
      }
    } catch (const Interrupted&) {
      stop = std::current_exception();
    }
    for (const Witness& witness : failed_cases(run_.settings, run_.ledger)) keep(witness, true);
    if (stop) std::rethrow_exception(stop);
  }

  /// The trial that comes closest for a constant is also the hardest test of the claim as selected.
  void bracket_constants() {
    run_.brackets = search_constants(selection_, seed_, digits_);
    for (const Bracket& bracket : run_.brackets) {
      if (!bracket.witness) continue;
      const ExecutionScope keeping(uninterruptible());
      const Ledger ledger = examine(bracket.witness->trial, std::span(&bracket.claim, 1), digits_);
      run_.ledger.add(ledger, bracket.witness->name());
      keep(*bracket.witness, selection_.constants.empty() || ledger.verdict() == Verdict::refuted);
      if (!bracket.contradicts_proof) continue;
      run_.surprise = fmt::format("{} refutes a value that is recorded as proved", bracket.witness->name());
    }
    throw_if_interrupted();
  }

  void measure_rate() {
    for (const Claim& claim : selection_.claims) {
      if (!claim.is_about<somcot::RunView>()) continue;
      run_.convergence = measure_convergence(claim, seed_, digits_);
      run_.ledger.add(run_.convergence->ledger, "the quantile over seeds");
    }
  }

  void keep(Witness witness, bool saves) {
    if (saves && !options_.failures.empty()) {
      const std::string file = (std::filesystem::path(options_.failures) / (witness.name() + ".json")).string();
      write_file(file, to_json_text(to_json(witness)));
      witness.file = file;
    }
    run_.witnesses.push_back(std::move(witness));
  }

  const AuditOptions& options_;
  AuditRun run_;
  bool merges_;
  const Selection& selection_ = run_.settings.selection;
  std::uint64_t seed_ = run_.settings.seed;
  int digits_ = run_.settings.digits;
  std::vector<Input> inputs_;
};

}  // namespace
}  // namespace audit

AuditRun audit_claims(const AuditOptions& options, const CommonOptions& common) {
  const ArithmeticScope arithmetic;
  return audit::Stages(options, common).run();
}

}  // namespace couplet
