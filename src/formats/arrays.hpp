// A vector or a matrix over known states, given inline or as the name of a file in any format.
#pragma once

#include "src/formats/number_array.hpp"

namespace couplet::formats {

/// What holds for all the parts of one problem.
struct Reading {
  bool normalize = false;
  Notes adjustments{};

  /// Lists the notes on one part among the adjustments.
  void note(const Field& part, const Notes& notes);
};

/// The numbers as their source orders them. A wanted vector that is one row or one column comes as a vector.
NumberArray read_array(const Field& field, const Wanted& wanted);

/// A column in the order of the states.
NumberArray read_vector(const Field& field, States& states, Reading& reading);

/// A matrix in the order of the states. It is square if `rows` and `columns` are one object.
NumberArray read_matrix(const Field& field, States& rows, States& columns, Reading& reading, Accepts accepts = {});

/// The same, with no entry below 0.
Matrix<Rational> read_nonnegative_matrix(const Field& field, States& rows, States& columns, Reading& reading,
                                         Accepts accepts = {});

/// A row of coordinates for each state. A vector gives points on a line.
NumberArray read_points(const Field& field, States& states, Reading& reading);

// Weights become laws exactly. A sum within 10⁻⁶ of 1 is scaled to 1, and with "normalize" any positive sum is.
// Anything else is refused, and every change is listed among the adjustments.

/// `total` gets the sum of the weights as they were given.
std::vector<Rational> read_law(const Field& field, States& states, Reading& reading, Rational* total = nullptr);

/// Makes each row a law, but for a row of zeros that `may_be_empty`. `key` names the matrix in the adjustments.
void make_stochastic(NumberArray& matrix, const States& states, std::string_view key, Reading& reading,
                     const std::function<bool(std::size_t row)>& may_be_empty = {});

/// A coupling whose marginals are exactly μ and ν.
Matrix<Rational> read_coupling(const Field& field, std::span<const Rational> mu, std::span<const Rational> nu,
                               States& rows, States& columns, Reading& reading);

/// Gives a coupling that was rounded for export its exact marginals back, which are two laws. `lack` is what each row,
/// and then each column, lacks of its marginal: negative where it has too much. Entries stay ≥ 0, and change by sums of
/// these amounts, so that their denominators stay short.
void repair_marginals(Matrix<Rational>& coupling, std::vector<Rational> lack);

/// What is expected of another program's array. It settles what a text file leaves open, such as whether a first row
/// is a header, and puts rows and columns that the file names into the problem's order. The shape read may still
/// differ.
struct ExpectedArray {
  Shape shape{};
  std::span<const std::string> row_names{};
  std::span<const std::string> column_names{};
};

/// Another program's numbers, to be graded: here NaN and the infinities are values, and null, NA and an empty cell are
/// NaN.
NumberArray read_foreign_array(const Field& field, const ExpectedArray& expected = {});

}  // namespace couplet::formats
