#include "proofs-check/audit/witness.hpp"

#include <algorithm>

#include "proofs-check/claims/claim.hpp"
#include "proofs-check/search/search.hpp"
#include "src/base/random.hpp"
#include "src/bridge/reference.hpp"
#include "src/formats/problem_reader.hpp"
#include "src/formats/problem_writer.hpp"

namespace couplet::audit {
namespace {

using formats::Field;
using somcot::kX;
using somcot::kY;

std::vector<Rational> read_numbers(const Field& field, std::size_t count) {
  if (field.array().size() != count) field.expected(fmt::format("a list of {} numbers", count));
  std::vector<Rational> numbers;
  for (std::size_t i = 0; i < count; ++i) numbers.push_back(field.element(i).rational());
  return numbers;
}

Matrix<Rational> read_rows(const Field& field, std::size_t rows, std::size_t columns) {
  if (field.array().size() != rows) field.expected(fmt::format("a list of {} rows", rows));
  std::vector<std::vector<Rational>> read;
  for (std::size_t i = 0; i < rows; ++i) read.push_back(read_numbers(field.element(i), columns));
  return tabulate(rows, columns, [&](std::size_t i, std::size_t j) { return read[i][j]; });
}

void require_law(const Field& field, std::span<const Rational> masses) {
  if (sum(masses) == 1 && std::ranges::min(masses) >= 0) return;
  formats::refuse(field.place(), "this is not a law; give numbers ≥ 0 that sum to exactly 1");
}

constexpr somcot::BySide<std::string_view> kLambdaKeys = {"lambda_x", "lambda_y"};
constexpr somcot::BySide<std::string_view> kAlphaKeys = {"alpha_x", "alpha_y"};

Json point_json(const somcot::Point& point, const somcot::PairGrid& shape) {
  Json node = Json::object({{"mu", json_rows(tabulate(shape.pairs(), shape.pairs(), point.mu), rational_to_json)}});
  for (const std::size_t side : somcot::kSides) {
    const auto lambda = [&](std::size_t own, std::size_t other) {
      return point.lambda[side][shape.pair(side, own, other)];
    };
    node.set(kLambdaKeys[side],
             json_rows(tabulate(shape.states[side], shape.other_states(side), lambda), rational_to_json));
    if (!point.dual.v.empty()) node.set(kAlphaKeys[side], json_rows(point.dual.alpha[side], rational_to_json));
  }
  if (!point.dual.v.empty()) node.set("v", json_list(point.dual.v, rational_to_json));
  return node;
}

somcot::Point read_point(const Field& field, const somcot::PairGrid& shape) {
  field.allow_keys({"mu", kLambdaKeys[kX], kLambdaKeys[kY], kAlphaKeys[kX], kAlphaKeys[kY], "v"});
  const Field mu_field = field.member("mu", "[[1]]");
  const Matrix<Rational> mu = read_rows(mu_field, shape.pairs(), shape.pairs());
  require_law(mu_field, mu.entries());
  somcot::Point point{somcot::joint_table(mu), {}};
  const bool has_dual = field.find("v") || field.find(kAlphaKeys[kX]) || field.find(kAlphaKeys[kY]);
  if (has_dual) point.dual.v = read_numbers(field.member("v", "[0]"), shape.pairs());
  for (const std::size_t side : somcot::kSides) {
    const Field rows = field.member(kLambdaKeys[side], "[[1]]");
    const Matrix<Rational> lambda = read_rows(rows, shape.states[side], shape.other_states(side));
    for (std::size_t own = 0; own < lambda.rows(); ++own) require_law(rows.element(own), lambda.row(own));
    for (std::size_t s = 0; s < shape.pairs(); ++s) {
      point.lambda[side].push_back(lambda(shape.state(side, s), shape.state(1 - side, s)));
    }
    if (!has_dual) continue;
    point.dual.alpha[side] = read_rows(field.member(kAlphaKeys[side], "[[0]]"), shape.pairs(), shape.states[side]);
  }
  return point;
}

Trial read_trial(const Field& root, const Origin& origin) {
  const Origin inside{origin.folder, origin.name + ": instance"};
  Trial trial{read_problem(root.member("instance", "a problem").node(), inside)};
  if (trial.bridge() != nullptr) return {trial.problem, root.member("iterations", "2").count(1)};
  if (const auto point = root.find("point")) return {trial.problem, 0, read_point(*point, trial.shape())};
  const Field run = root.member("run", R"({"iterations": 10, "seed": 0, "steps": "theorem"})");
  run.allow_keys({"iterations", "seed", "steps"});
  return {trial.problem, run.member("iterations", "10").count(1), std::nullopt, run.member("seed", "0").count(0),
          run.member("steps", R"("theorem")").text()};
}

/// All that a replay reads.
void describe_witness(const Witness& witness, Json& node) {
  const Claim& claim = witness.claim;
  node.set("claim", claim.id);
  ConstantOverrides constants;
  for (const Constant& own : claim.constants) constants[claim.id + "." + own.name] = own.value;
  node.set("constants", constants_json(constants));
  const ExecutionScope writing(uninterruptible());
  const Trial& trial = witness.trial;
  std::visit([&](const auto& problem) { node.set("instance", problem_to_json(problem)); }, trial.problem);
  if (trial.bridge() != nullptr) {
    node.set("iterations", trial.iterations);
  } else if (trial.point) {
    node.set("point", point_json(*trial.point, trial.shape()));
  } else {
    node.set("run", Json::object({{"iterations", trial.iterations}, {"seed", trial.seed}, {"steps", trial.steps}}));
  }
}

}  // namespace

Ledger Witness::examine(int digits) {
  if (trial.bridge() != nullptr && markov_reference(*trial.bridge()).interior_times == 0)
    claim.outside_hypotheses = "N = 0";
  Ledger ledger = couplet::examine(trial, std::span(&claim, 1), digits);
  const Ledger::Entry& entry = ledger.entries().at(0);
  const bool shows_step =
      entry.failed_step && (entry.verdict() != Verdict::refuted || entry.failed_step->name == recorded);
  check = (shows_step ? entry.failed_step : entry.worst).value_or(PlacedCheck());
  return ledger;
}

std::string Witness::name() const {
  Json node;
  describe_witness(*this, node);
  std::uint64_t digest = 0;
  for (const char letter : to_json_text(node)) digest = Random(digest, static_cast<unsigned char>(letter)).next();
  return fmt::format("{}-{:08x}", subject, digest >> 32U);
}

std::optional<Witness> certified(Witness witness, int digits) {
  const auto refutes = [&](const Trial& trial) {
    witness.trial = trial;
    return within_limits([&] { return witness.examine(digits).verdict() == Verdict::refuted; });
  };
  const Trial simplest = shrunk(witness.trial, refutes);
  const ExecutionScope keeping(uninterruptible());
  if (!refutes(simplest)) return std::nullopt;
  return witness;
}

Json to_json(const Witness& witness) {
  Json node = Json::object({{"format_version", kResultFormatVersion}, {"name", witness.name()}});
  describe_witness(witness, node);
  node.set("statement", witness.claim.text());
  node.set("check", to_json(witness.check, witness.claim.id));
  if (!witness.file.empty()) node.set("file", witness.file);
  return node;
}

Witness read_witness(const Json& root, const Origin& origin) {
  const Field field(root, origin);
  field.allow_keys({"format_version", "name", "claim", "constants", "instance", "iterations", "point", "run",
                    "statement", "check", "file"});
  const Field id = field.member("claim", R"("somcot.lemma2")");
  const std::vector<Claim> known = every_claim();
  std::vector<std::string> ids(known.size());
  std::ranges::transform(known, ids.begin(), &Claim::id);
  require_known_name(id.place(), id.text(), ids);
  Witness witness{id.text(), *std::ranges::find(known, id.text(), &Claim::id), read_trial(field, origin)};
  Claim& claim = witness.claim;
  if (const auto constants = field.find("constants")) claim.override_constants(read_constants(*constants, {claim}));
  if (!concerns(claim, witness.trial)) {
    formats::refuse(id.place(), "{} is about another kind of instance; name a claim about this one", id.text());
  }
  // The name was made for a constant or an erratum, and a replay gives it the same one.
  if (const auto name = field.find("name")) witness.subject = name->text().substr(0, name->text().rfind('-'));
  const auto check = field.find("check");
  if (check && check->find("check")) witness.recorded = check->find("check")->text();
  return witness;
}

Json constants_json(const ConstantOverrides& constants) {
  Json node = Json::object();
  for (const auto& [name, value] : constants) node.set(name, constant_text(value));
  return node;
}

ConstantOverrides read_constants(const Field& field, const std::vector<Claim>& claims) {
  if (field.node().members() == nullptr) field.expected("an object that gives constants their values");
  ConstantOverrides constants;
  for (const auto& [name, value] : *field.node().members()) constants[name] = field.child(name, value).rational();
  require_known_constants(constants, claims, field.place());
  return constants;
}

}  // namespace couplet::audit
