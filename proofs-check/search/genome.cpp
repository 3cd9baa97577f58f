#include <algorithm>
#include <cmath>

#include "proofs-check/search/spaces.hpp"
#include "src/problems/random_laws.hpp"

namespace couplet {
namespace {

constexpr int kBitsOfAGene = 12;

/// Only operations that IEEE 754 defines exactly are used on genes, so a search is the same on every platform.
double shortened(double gene, int bits) {
  int exponent = 0;
  const double mantissa = std::frexp(gene, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, bits)), exponent - bits);
}

double random_step(long least_exponent, long most_exponent, Random& random) {
  const auto size = static_cast<double>(random.between(1, 3));
  const double step = std::ldexp(size, static_cast<int>(random.between(least_exponent, most_exponent)));
  return random.below(2) == 0 ? step : -step;
}

void change_one_gene(std::vector<double>& genes, Random& random) {
  double& gene = genes[random.below(genes.size())];
  const std::uint64_t move = random.below(10);
  if (move < 4) gene += random_step(0, 3, random);
  if (move == 4) gene += random_step(-6, -1, random);
  if (move == 5) gene += gene * random_step(-5, -1, random);
  if (move == 6) gene = 0;
  if (move == 7) gene = genes[random.below(genes.size())];
  if (move == 8) gene = -gene;
  if (move == 9) gene = std::abs(gene) < 1 ? gene * gene / 4 : 2 * gene;
}

/// Towards a corner, or towards uniform laws. Half of the time only the genes that are already extreme move.
void scale_genes(std::vector<double>& genes, Random& random) {
  constexpr std::array<double, 4> kFactors = {2, 1.5, 0.5, 0x1p-6};
  const double factor = kFactors.at(random.below(kFactors.size()));
  const double threshold = random.below(2) == 0 ? std::abs(genes[random.below(genes.size())]) : 0;
  for (double& gene : genes) gene *= std::abs(gene) >= threshold ? factor : 1;
}

}  // namespace

double Genome::length() const {
  double bits = 0;
  for (const double gene : genes) {
    double own = std::abs(gene);
    for (double rest = gene; rest != std::floor(rest); rest *= 2) ++own;
    bits += own;
  }
  return bits;
}

GeneReader::GeneReader(Genome& genome)
    : genome_(genome), sizes_(genome.plan, 0), fresh_(genome.plan, 1), spread_(1L << fresh_.between(1, 4)) {}

std::size_t GeneReader::size(std::initializer_list<std::size_t> sizes) {
  return std::data(sizes)[sizes_.below(sizes.size())];
}

std::size_t GeneReader::choice(std::size_t options) {
  if (next_choice_ == genome_.choices.size()) genome_.choices.push_back({fresh_.below(options), options});
  return genome_.choices[next_choice_++].value;
}

Rational GeneReader::weight() {
  if (next_gene_ == genome_.genes.size()) {
    genome_.genes.push_back(static_cast<double>(fresh_.between(-spread_, spread_)));
  }
  const double gene = genome_.genes[next_gene_++];
  const double octaves = std::floor(gene);
  return times_power_of_two(1 + Rational(gene) - Rational(octaves), static_cast<Bits>(octaves));
}

Rational GeneReader::proportion() {
  const Rational odds = weight();
  return odds / (1 + odds);
}

std::vector<Rational> GeneReader::law(std::size_t states) {
  std::vector<Rational> weights = {1};
  while (weights.size() < states) weights.push_back(weight());
  return normalized(std::move(weights));
}

Genome mutated(Genome genome, double depth, Random& random) {
  do {
    const std::uint64_t move = random.below(10);
    if (move < 2) {
      scale_genes(genome.genes, random);
    } else if (move == 2 && !genome.choices.empty()) {
      Genome::Choice& choice = genome.choices[random.below(genome.choices.size())];
      choice.value = random.below(choice.options);
    } else {
      change_one_gene(genome.genes, random);
    }
  } while (random.below(4) == 0);
  for (double& gene : genome.genes) {
    if (gene != 0 && std::ilogb(gene) < -depth) gene = 0;
    gene = shortened(std::clamp(gene, -depth, depth), kBitsOfAGene);
  }
  return genome;
}

std::vector<Genome> simpler_genomes(const Genome& genome) {
  std::vector<Genome> simpler;
  const auto offer = [&](std::size_t first, std::size_t last, auto change) {
    Genome copy = genome;
    for (std::size_t i = first; i < last; ++i) copy.genes[i] = change(copy.genes[i]);
    if (copy.length() < genome.length()) simpler.push_back(std::move(copy));
  };
  const auto times = [](double factor) { return [factor](double gene) { return std::trunc(gene * factor); }; };
  for (const double factor : {0.5, 0.875}) offer(0, genome.genes.size(), times(factor));
  for (const double factor : {0.0, 0.5, 0.875, 1.0}) {
    for (std::size_t i = 0; i < genome.genes.size(); ++i) offer(i, i + 1, times(factor));
  }
  for (std::size_t i = 0; i < genome.genes.size(); ++i) offer(i, i + 1, [](double gene) { return shortened(gene, 1); });
  return simpler;
}

}  // namespace couplet
