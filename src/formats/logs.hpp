// Logs as people keep them: transitions, with or without counts, trajectories, and panels. All become pairs of labels.
#pragma once

#include "src/formats/label_pairs.hpp"

namespace couplet::formats {

/// A transition, and how often it was seen.
using Count = std::pair<Position, std::uint64_t>;

struct Log : LabelPairs {
  using LabelPairs::LabelPairs;
  /// A word that starts a trajectory in one column and never comes again: its heading, or its first state.
  Names doubtful;
  bool weighted = false;

  /// The fewest states that the labels need.
  [[nodiscard]] std::size_t least_states() const;
  /// The transitions that were seen, in order. Those with a missing state are skipped. `start` is as the user wrote it.
  std::vector<Count> count(States& states, std::string_view start);
};

/// From a file, a frame, a trajectory, or a list of trajectories or of files.
Log read_log(const Field& field);

/// A transition a row, in the columns of Body::pair, with any count.
void add_transitions(Log& log, const Body& body);

/// One state a line. A line that is left empty or holds a comment ends a trajectory.
void add_column(Log& log, const Table& table);

/// Whether a header is that of a column of states, with any columns for the subject and the time.
bool is_panel(const Body& body);
void add_panel(Log& log, const Body& body);

}  // namespace couplet::formats
