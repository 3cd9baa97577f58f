// Recomputes an IMF run. With F_n = Q_0 … Q_{n−1}, B_n = Q_n … Q_N and K = B_0, one iteration is
//   J_n = Q_n ⊙ (F_nᵀ (π ⊘ K) B_{n+1}ᵀ),   P_n = J_n with rows scaled to 1,   next π = diag(μ) P_0 … P_N.
#include <algorithm>
#include <numeric>

#include "check.hpp"

namespace checker {
namespace {

using std::size_t;

struct Process {
  size_t states, last;                // S and N
  std::vector<Matrix> steps;          // Q_0 … Q_N
  std::vector<Matrix> before, after;  // F_nᵀ and B_nᵀ, for n = 1 … N
  Matrix inverse_kernel;              // 1 ⊘ K, and 0 where K is
};

Matrix hadamard(const Matrix& a, const Matrix& b) {
  return tabulate(a.size(), a.size(), [&](size_t i, size_t j) { return a[i][j] * b[i][j]; });
}

Real row_sum(const std::vector<Real>& row) { return std::accumulate(row.begin(), row.end(), rational(0)); }
Real row_least(const std::vector<Real>& row) { return std::accumulate(row.begin(), row.end(), row[0], min); }

Process make_process(const BridgeProblem& problem, const std::vector<Matrix>& given) {
  const size_t states = problem.mu.size(), last = problem.interior_times;
  std::vector<Matrix> steps = given, before(last + 1), after(last + 1);
  steps.resize(last + 1, given[0]);
  before[1] = transpose(steps[0]);
  for (size_t n = 1; n < last; ++n) before[n + 1] = product(transpose(steps[n]), before[n]);
  after[last] = transpose(steps[last]);
  for (size_t n = last; n-- > 0;) after[n] = product(after[n + 1], transpose(steps[n]));
  Matrix inverse = tabulate(states, states, [&](size_t i, size_t j) {
    return certainly_zero(after[0][j][i]) ? rational(0) : rational(1) / after[0][j][i];
  });
  return {states, last, std::move(steps), std::move(before), std::move(after), std::move(inverse)};
}

// ε_q = min M ⊘ K, with M the (min, ×) product of the steps.
Real epsilon_q(const Process& process) {
  Matrix lightest = process.steps[0];
  for (size_t n = 1; n <= process.last; ++n) lightest = min_product(lightest, process.steps[n]);
  std::vector<Real> minima;
  for (const auto& row : hadamard(lightest, process.inverse_kernel)) minima.push_back(row_least(row));
  return row_least(minima);
}

// κ = max over t of Σ_z min over x, y of F_t(x,z) B_t(z,y) / K(x,y). Before the minimum each sum is 1, so κ ≤ 1.
// If a step has a zero, x and y are only the states with mass.
Real kappa(const BridgeProblem& problem, const Process& process, bool has_zeros) {
  const Vector everywhere(process.states, 1);
  const std::vector<size_t> xs = support_of(has_zeros ? problem.mu : everywhere),
                            ys = support_of(has_zeros ? problem.nu : everywhere);
  const Matrix inverse =
      tabulate(xs.size(), ys.size(), [&](size_t x, size_t y) { return process.inverse_kernel[xs[x]][ys[y]]; });
  Real best = rational(0);
  for (size_t t = 1; t <= process.last; ++t) {
    Matrix terms = min_product(
        tabulate(process.states, xs.size(), [&](size_t z, size_t x) { return process.before[t][z][xs[x]]; }), inverse);
    Real sum = rational(0);
    for (size_t z = 0; z < process.states; ++z) {
      for (size_t y = 0; y < ys.size(); ++y) terms[z][y] = terms[z][y] * process.after[t][ys[y]][z];
      sum = sum + row_least(terms[z]);
    }
    best = max(best, sum);
  }
  return min(best, rational(1));
}

void check_constants(const BridgeProblem& problem, const TraceClaims& claims, const Process& process) {
  const Real epsilon = epsilon_q(process), rate = kappa(problem, process, certainly_zero(epsilon));
  const Real m = power({{epsilon}}, process.last + 2)[0][0] *
                 rational(std::ranges::min(problem.mu) * std::ranges::min(problem.nu));
  check_claim(claims.epsilon_q, epsilon, epsilon, {"constants.epsilon_q"});
  check_claim(claims.m, m, m, {"constants.m"});
  check_claim(claims.kappa, rate, rate, {"constants.kappa"});
}

struct Markov {
  std::vector<Matrix> joints, transitions;  // J_n and P_n; a row without mass leaves a zero row
};

Markov markov_projection(const Process& process, const Matrix& coupling) {
  const Matrix weights = hadamard(coupling, process.inverse_kernel);
  Markov chain;
  for (size_t n = 0; n <= process.last; ++n) {
    Matrix joint = n == 0 ? weights : product(process.before[n], weights);
    if (n < process.last) joint = product(joint, process.after[n + 1]);
    joint = hadamard(process.steps[n], joint);
    chain.joints.push_back(joint);
    for (auto& row : joint) {
      const Real mass = row_sum(row);
      for (Real& entry : row) entry = certainly_zero(mass) ? mass : entry / mass;
    }
    chain.transitions.push_back(std::move(joint));
  }
  return chain;
}

// Σ mass ⊙ ln(a ⊘ b), where a has the zeros of mass.
Real divergence(const Matrix& mass, const Matrix& a, const Matrix& b, std::string_view name) {
  Real sum = rational(0);
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < a.size(); ++j) {
      if (certainly_zero(mass[i][j])) continue;
      require(kClaimFinite, positive(b[i][j]), {name, {i, j}});
      if (!certainly_zero(b[i][j])) sum = sum + mass[i][j] * log(a[i][j] / b[i][j]);
    }
  }
  return sum;
}

void check_coupling(const Table<Claim>& claims, const Matrix& coupling, const std::string& name) {
  for (size_t i = 0; i < claims.size(); ++i)
    for (size_t j = 0; j < claims.size(); ++j)
      check_claim(claims[i][j], coupling[i][j], coupling[i][j], {name, {i, j}});
}

void check_iterate(const IterateClaims& claims, const Matrix& coupling, const Matrix& optimum,
                   const std::string& name) {
  const Real kl = divergence(coupling, coupling, optimum, name + ".kl");
  check_claim(claims.kl, kl, kl, {name + ".kl"});
  if (claims.kl_reverse) {
    const Real reverse = divergence(optimum, optimum, coupling, name + ".kl_reverse");
    check_claim(*claims.kl_reverse, reverse, reverse, {name + ".kl_reverse"});
  }
  check_coupling(claims.coupling, coupling, name + ".coupling");
}

bool same_rationals(const Matrix& a, const Matrix& b) {
  const auto same = [](const Real& x, const Real& y) { return x.exact && x.exact == y.exact; };
  return std::ranges::equal(a, b, [&](const auto& x, const auto& y) { return std::ranges::equal(x, y, same); });
}

}  // namespace

std::string check_trace(const BridgeCertificate& certificate, const std::vector<Matrix>& steps, const Matrix& optimum) {
  const BridgeProblem& problem = certificate.problem;
  const TraceClaims& claims = *certificate.trace;
  const Process process = make_process(problem, steps);
  check_constants(problem, claims, process);
  const std::vector<Matrix> best = markov_projection(process, optimum).transitions;
  Matrix coupling = tabulate(process.states, process.states, [&](size_t i, size_t j) {
    return rational(problem.initial_coupling.empty() ? problem.mu[i] * problem.nu[j] : problem.initial_coupling[i][j]);
  });
  for (size_t k = 0; k < claims.iterates.size(); ++k) {
    const IterateClaims& iterate = claims.iterates[k];
    const std::string name = "iterates[" + std::to_string(k) + "]";
    const bool is_last = k + 1 == claims.iterates.size();
    check_iterate(iterate, coupling, optimum, name);
    if (is_last) check_coupling(claims.last_coupling, coupling, "last_coupling");
    if (is_last && !iterate.kl_half_step) break;
    Real half_step = rational(0);
    if (!same_rationals(coupling, optimum)) {  // p* is Markov and reciprocal, so neither projection moves it
      const Markov chain =
          markov_projection(process, k < certificate.exact_through.value_or(0) ? coupling : rounded(coupling));
      for (size_t n = 0; n <= process.last; ++n) {
        half_step = half_step + divergence(chain.joints[n], chain.transitions[n], best[n], name + ".kl_half_step");
        coupling = n == 0 ? chain.joints[0] : product(coupling, chain.transitions[n]);
      }
    }
    if (iterate.kl_half_step) check_claim(*iterate.kl_half_step, half_step, half_step, {name + ".kl_half_step"});
  }
  return "Verified: the enclosures of epsilon_q, m and kappa, and every divergence and coupling claimed for the IMF "
         "iterates 0 to " +
         std::to_string(claims.iterates.size() - 1) +
         ", by recomputing them.\n"
         "Not covered: the verdicts on the paper's lemmas, kappa_stopping, and the rates and bounds.\n";
}

}  // namespace checker
