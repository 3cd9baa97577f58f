#include "src/imf/stall.hpp"

namespace couplet::imf {
namespace {

bool have_same_zeros(const PositiveMatrix& a, const PositiveMatrix& b) {
  for (std::size_t entry = 0; entry < a.size(); ++entry) {
    if (a.is_zero(entry) != b.is_zero(entry)) return false;
  }
  return true;
}

}  // namespace

void StallWatch::observe(const IterationView& view, const Iterate& from, const Iterate& to) {
  if (!certainly_zero(view.stopping_rate) || certainly_zero(view.whole.after)) return;
  const Real& decrement = view.whole.decrement;
  if (stall_ && (stall_->stands_still || (stall_->is_proved && !certainly_zero(decrement)))) return;
  const Real earlier = std::exchange(last_decrement_, decrement);
  if (certainly_zero(decrement)) {
    stall_ = {view.k, true, "the iteration stands still at a coupling that is not optimal", true};
  } else if (!from.is_positive && have_same_zeros(from.coupling, to.coupling)) {
    // The zeros of π_{k+1} depend only on those of π_k.
    stall_ = {view.k, true, "every later iterate is 0 at a pair of ends where the optimum is not"};
  } else if (certainly_less(decrement, earlier) &&
             certainly_less(100 * decrement * decrement / (earlier - decrement), view.whole.after)) {
    if (!stall_)
      stall_ = {view.k, false, "if the decrements keep shrinking as they do, they remove under 1% of what is left"};
  } else {
    stall_.reset();
  }
}

}  // namespace couplet::imf
