#include "src/bridge/cuts.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "src/base/execution.hpp"
#include "src/base/instructions.hpp"
#include "src/numeric/kernels/float128.hpp"

namespace couplet::optimum {
namespace {

/// By how much the exponent of an entry may exceed that of a cut which it crosses.
constexpr Bits kSlack = 2;
constexpr Bits kNarrowestBand = 16;
constexpr std::size_t kEntriesPerStripe = 1 << 17;

/// Into how many runs of rows the work is cut. No result depends on it.
std::size_t stripes_of(const PositiveMatrix& p) {
  return std::min(execution().threads, 1 + p.rows() * p.columns() / kEntriesPerStripe);
}

struct Link {
  Bits exponent = kNoExponent;
  std::size_t row = 0;
  std::size_t column = 0;  ///< as a state
};

/// The heaviest entries from some rows of p to other parts. Ties go to the first.
struct Search {
  std::vector<Bits> exponents;      ///< for each column
  std::vector<std::size_t> rows{};  ///< where those are

  /// Takes in row i, and gives its own heaviest link. Few runs of entries hold a new one, which vectors rule out at
  /// once.
  Link add_row(const PositiveMatrix& p, std::size_t i, const std::vector<std::size_t>& part) {
    constexpr std::size_t kRun = 8;
    const std::size_t m = p.columns();
    const Bits* entries = &p.exponent(i * m);
    const std::size_t* parts = &part[p.rows()];
    const std::size_t own = part[i];
    Bits* best = exponents.data();
    Link link;
    for (std::size_t first = 0; first < m; first += kRun) {
      Bits has_news = first + kRun > m ? -1 : 0;
      for (std::size_t k = 0; first + kRun <= m && k < kRun; ++k) {
        const std::size_t j = first + k;
        has_news |= ((best[j] - entries[j]) | (link.exponent - entries[j])) & -static_cast<Bits>(parts[j] != own);
      }
      for (std::size_t j = first; has_news < 0 && j < std::min(first + kRun, m); ++j) {
        if (entries[j] <= std::min(link.exponent, best[j]) || parts[j] == own || p.is_zero(i * m + j)) continue;
        if (entries[j] > link.exponent) link = {entries[j], i, p.rows() + j};
        if (entries[j] > best[j]) std::tie(best[j], rows[j]) = std::pair(entries[j], i);
      }
    }
    return link;
  }
};

/// For each state, its heaviest entry that leads to another part.
std::vector<Link> heaviest_links(const PositiveMatrix& p, const std::vector<std::size_t>& part) {
  const std::size_t n = p.rows();
  const std::size_t m = p.columns();
  const std::size_t stripes = stripes_of(p);
  std::vector<Link> links(n + m);
  std::vector searches(stripes, Search{std::vector(m, kNoExponent), std::vector<std::size_t>(m)});
  parallel_for(stripes, static_cast<double>(n * m) / static_cast<double>(2 * stripes), [&](std::size_t stripe) {
    for (std::size_t i = stripe * n / stripes; i < (stripe + 1) * n / stripes; ++i)
      links[i] = with_avx2_if_present([&] { return searches[stripe].add_row(p, i, part); });
  });
  for (const auto& [exponents, rows] : searches) {
    for (std::size_t j = 0; j < m; ++j) {
      if (exponents[j] > links[n + j].exponent) links[n + j] = {exponents[j], rows[j], n + j};
    }
  }
  return links;
}

/// The sums of the rows and of the columns of p in fixed point, as whole multiples of 2^(top − 64 limbs). Each entry is
/// cut once, and then added exactly to its row and to its column. An entry of 2^top or more is left out.
class LineSums {
 public:
  LineSums(const PositiveMatrix& p, Bits top, std::size_t limbs) : p_(p), top_(top), limbs_(limbs) {}

  /// Those of the rows, and minus those of the columns. Nothing if an entry that is left out joins two clusters.
  [[nodiscard]] std::optional<std::vector<Integer>> sent(const std::vector<std::size_t>& cluster) const {
    const std::size_t n = p_.rows();
    const std::size_t m = p_.columns();
    const std::size_t stripes = stripes_of(p_);
    Matrix<mp_limb_t> rows(n, limbs_ + 1);
    Matrix<mp_limb_t> columns(stripes * m, limbs_ + 1);
    std::atomic<bool> is_whole = true;
    parallel_for(stripes, static_cast<double>(n * m * limbs_) / static_cast<double>(stripes), [&](std::size_t stripe) {
      for (std::size_t i = stripe * n / stripes; i < (stripe + 1) * n / stripes; ++i) {
        if (!add_row(i, cluster, &rows(i, 0), &columns(stripe * m, 0))) is_whole = false;
      }
    });
    if (!is_whole) return std::nullopt;
    std::vector<Integer> result(n + m);
    const auto size = static_cast<mp_size_t>(limbs_ + 1);
    mpz_t view;
    for (std::size_t i = 0; i < n; ++i) mpz_set(gmp(result[i]), mpz_roinit_n(view, &rows(i, 0), size));
    for (std::size_t k = 0; k < stripes * m; ++k) {
      mpz_sub(gmp(result[n + k % m]), gmp(result[n + k % m]), mpz_roinit_n(view, &columns(k, 0), size));
    }
    return result;
  }

 private:
  static void add_two_limbs(mp_limb_t* sum, DoubleLimb term) {
    const DoubleLimb low = joined(sum[1], sum[0]) + term;
    sum[0] = low_limb(low);
    sum[1] = high_limb(low);
    sum[2] += low < term ? 1 : 0;
  }

  bool add_row(std::size_t i, const std::vector<std::size_t>& cluster, mp_limb_t* row, mp_limb_t* columns) const {
    const std::size_t m = p_.columns();
    const ShortRow entries(p_, i);
    const auto is_lost = [&, top = top_](std::size_t j) {
      return entries[j].exponent > top && entries[j].mantissa != 0 && cluster[i] != cluster[p_.rows() + j];
    };
    if (limbs_ == 2) {
      return with_avx2_if_present([&] {
        const ShortRow terms = entries;
        const Bits top = top_;
        mp_limb_t* column = columns;
        std::array<mp_limb_t, 3> sum{};
        for (std::size_t j = 0, end = m; j < end; ++j, column += sum.size()) {
          if (terms[j].exponent > top && is_lost(j)) return false;
          const DoubleLimb value = terms[j].fraction_of(top);
          add_two_limbs(sum.data(), value);
          add_two_limbs(column, value);
        }
        std::ranges::copy(sum, row);
        return true;
      });
    }
    const auto width = static_cast<Bits>(limbs_) * GMP_NUMB_BITS;
    std::vector<mp_limb_t> term(limbs_ + 1);
    for (std::size_t j = 0; j < m; ++j) {
      if (is_lost(j)) return false;
      const Bits depth = top_ - entries[j].exponent;
      if (depth < 0 || depth >= width) continue;
      shift_limbs(term.data(), limbs_, p_.mantissa(i * m + j), p_.limbs(), depth + p_.precision() - width);
      for (mp_limb_t* sum : {row, columns + term.size() * j}) mpn_add_n(sum, sum, term.data(), std::ssize(term));
    }
    return true;
  }

  const PositiveMatrix& p_;
  Bits top_;
  std::size_t limbs_;
};

/// (whole ± error) · 2^exponent.
Interval around(const Integer& whole, std::size_t error, Bits exponent, Bits precision) {
  Interval x = Interval::zero(precision);
  mpfr_set_z_2exp(x.writable_lo(), gmp(whole - error), exponent, MPFR_RNDD);
  mpfr_set_z_2exp(x.writable_hi(), gmp(whole + error), exponent, MPFR_RNDU);
  return x;
}

}  // namespace

// Borůvka's algorithm, which reads p by rows only.
Forest heaviest_tree(const PositiveMatrix& p) {
  const std::size_t states = p.rows() + p.columns();
  boost::disjoint_sets_with_storage<> parts(states);
  std::vector<std::vector<std::size_t>> neighbours(states);
  for (std::size_t edges = 0, before = SIZE_MAX; edges + 1 < states && edges != before;) {
    before = edges;
    std::vector<std::size_t> part(states);
    for (std::size_t s = 0; s < states; ++s) part[s] = parts.find_set(s);
    std::vector<Link> links = heaviest_links(p, part);
    for (std::size_t s = 0; s < states; ++s) {
      if (links[s].exponent > links[part[s]].exponent) links[part[s]] = links[s];
    }
    for (std::size_t s = 0; s < states; ++s) {
      const auto [exponent, row, column] = links[s];
      if (part[s] != s || exponent == kNoExponent || parts.find_set(row) == parts.find_set(column)) continue;
      parts.union_set(row, column);
      neighbours[row].push_back(column);
      neighbours[column].push_back(row);
      ++edges;
    }
  }
  Forest tree;
  for (const std::size_t child : neighbours[0]) tree.push_back({child, 0});
  for (std::size_t k = 0; k < tree.size(); ++k) {
    const Edge edge = tree[k];
    for (const std::size_t child : neighbours[edge.child]) {
      if (child != edge.parent) tree.push_back({child, edge.child});
    }
  }
  if (tree.size() + 1 != states) throw std::logic_error("a block of the optimum is not connected");
  std::ranges::reverse(tree);
  return tree;
}

std::vector<Integer> across_cuts(const Forest& tree, std::vector<Integer> sent) {
  std::vector<Integer> flows;
  flows.reserve(tree.size());
  for (const Edge& edge : tree) {
    sent[edge.parent] += sent[edge.child];
    flows.push_back(std::move(sent[edge.child]));
    if (edge.child != edge.row()) flows.back().backend().negate();
  }
  return flows;
}

// The edges are taken in bands of exponents, from the top down. In fixed point an entry with both ends on one side of a
// cut cancels exactly, and one that crosses it is off by less than a unit. An entry too large for the band lies inside
// a cluster that heavier edges hold together, so it crosses none of the band's cuts.
std::optional<std::vector<Interval>> cut_flows(const PositiveMatrix& p, const Forest& tree, Bits bits) {
  const std::size_t entries = p.rows() * p.columns();
  const Bits below_edge = bits + bits_to_count(entries) + 1;
  const std::size_t limbs = std::max<std::size_t>(2, limbs_for(kSlack + kNarrowestBand + below_edge));
  const Bits width = static_cast<Bits>(limbs) * GMP_NUMB_BITS;
  std::vector<Bits> exponents;
  for (const Edge& edge : tree) exponents.push_back(p.exponent(edge.row() * p.columns() + edge.column(p.rows())));

  std::vector<Interval> flows(tree.size());
  for (Bits highest = std::ranges::max(exponents); highest != kNoExponent;) {
    std::vector<std::size_t> cluster(tree.size() + 1);
    std::iota(cluster.begin(), cluster.end(), 0);
    for (std::size_t k = tree.size(); k-- > 0;) {
      if (exponents[k] > highest) cluster[tree[k].child] = cluster[tree[k].parent];
    }
    std::optional<std::vector<Integer>> sent = LineSums(p, highest + kSlack, limbs).sent(cluster);
    if (!sent) return std::nullopt;
    const std::vector<Integer> units = across_cuts(tree, std::move(*sent));
    const Bits unit = highest + kSlack - width;
    Bits next = kNoExponent;
    for (std::size_t k = 0; k < tree.size(); ++k) {
      if (exponents[k] < unit + below_edge) {
        next = std::max(next, exponents[k]);
      } else if (exponents[k] <= highest) {
        flows[k] = around(units[k], entries, unit, width + GMP_NUMB_BITS);
      }
    }
    highest = next;
  }
  return flows;
}

}  // namespace couplet::optimum
