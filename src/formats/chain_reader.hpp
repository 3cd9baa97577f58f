// One chain of a distance problem. It is read in two steps, between which the cost may number and name its states.
#pragma once

#include "src/distance/problem.hpp"
#include "src/formats/arrays.hpp"
#include "src/formats/logs.hpp"

namespace couplet::formats {

class ChainReader {
 public:
  ChainReader(Field field, Reading& reading);
  States& states() { return states_; }
  Chain finish(Reading& reading);

  // After finish.
  [[nodiscard]] std::size_t count() const { return states_.count().value(); }
  /// Whether nothing but its log told its states, so that there may be more.
  [[nodiscard]] bool may_have_more_states() const { return may_have_more_states_; }
  /// The states that have the label which `name` gives, each once.
  [[nodiscard]] const std::vector<std::size_t>& labelled(const Field& name) const;

 private:
  void read_transition(const Field& field, Reading& reading);
  void read_visits(const Field& field);
  void count_transitions(const Field& field, Reading& reading);
  void read_absorbing();
  void make_absorbing();
  void take_support();
  void read_labels(const Field& field, Reading& reading);
  [[nodiscard]] std::size_t read_state(const Field& field) const;
  SparseLaw read_start(Reading& reading);
  void require_successors() const;

  Field field_;
  States states_;
  Chain chain_;
  std::string rows_place_;
  std::optional<Log> log_;
  bool may_have_more_states_ = false;
  std::optional<NumberArray> support_;
  std::vector<bool> absorbing_;
  std::optional<Labels> labels_;
};

}  // namespace couplet::formats
