// Lemma 1. Keeping the marginals and the Pythagorean identity together say that a projection minimises f, because
// f(p) = KL(p‖projection) + f(projection) for every p with those marginals.
#include "proofs-check/claims/imf/claims.hpp"

namespace couplet::imf {
namespace {

std::vector<Check> lemma1_sides(const IterationView& view, const Claim& claim) {
  const Rational& factor = claim.constant("factor");
  std::vector<Check> checks;
  if (view.steps) {
    checks = {equal("f(p_k) = $factor·KL(p_k‖p_{k+1/2}) + f(p_{k+1/2})", view.markov.before,
                    factor * view.steps->markov + view.markov.after, view.digits),
              equal("f(p_{k+1/2}) = $factor·KL(p_{k+1/2}‖p_{k+1}) + f(p_{k+1})", view.reciprocal.before,
                    factor * view.steps->reciprocal + view.reciprocal.after, view.digits)};
  }
  // One more digit covers the entries that agree up to four times less well than the one chosen.
  for (const MarginalPair& pair : view.facts.marginals) {
    checks.push_back(equal(pair.name, pair.kept, pair.original, view.digits + 1));
  }
  return checks;
}

}  // namespace

Claim lemma1() {
  return {
      .id = "imf.lemma1",
      .wording = "Each projection keeps its marginals and minimises f = KL(·‖p*) among the processes that have them",
      .source = "arXiv 2508.02770, Lemma 1",
      .hypotheses = "η is 0 wherever K is; the Coq proof assumes positive steps",
      .coq_theorem = "imf_lemma1",
      .constants = {{"factor", 1, "on the divergence of each step in its Pythagorean identity", Stronger::larger, 1}},
      .sides = lemma1_sides};
}

}  // namespace couplet::imf
