// Weights to laws, exactly. A sum within 10⁻⁶ of 1 is scaled to 1, and with "normalize" any positive sum is.
// Anything else is refused, and every change is listed among the adjustments.
#pragma once

#include <vector>

#include "src/bridge/problem.hpp"
#include "src/formats/arrays.hpp"

namespace couplet::formats {

/// `total` gets the sum of the weights as they were given.
std::vector<Rational> read_law(const Field& field, States& states, Reading& reading, Rational* total = nullptr);

/// Makes each row a law, but for a row of zeros that `may_be_empty`. `key` names the matrix in the adjustments.
void make_stochastic(NumberArray& matrix, const States& states, std::string_view key, Reading& reading,
                     const std::function<bool(std::size_t row)>& may_be_empty = {});

/// A coupling whose marginals are exactly μ and ν.
Matrix<Rational> read_coupling(const Field& field, const BridgeProblem& problem, States& rows, States& columns,
                               Reading& reading);

/// Gives a coupling that was rounded for export its exact marginals back, which are two laws. `lack` is what each row,
/// and then each column, lacks of its marginal: negative where it has too much. Entries stay ≥ 0, and change by sums of
/// these amounts, so that their denominators stay short.
void repair_marginals(Matrix<Rational>& coupling, std::vector<Rational> lack);

}  // namespace couplet::formats
