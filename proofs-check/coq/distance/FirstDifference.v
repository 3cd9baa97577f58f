(** The first-difference distance, defined as a least fixed point. That it is the least mean of gamma ^ T, for
    the first time T at which the chains differ, is not proved here. The discount may be 1. *)
From Couplet.common Require Export Laws.

Section FirstDifference.
Variables (R : realFieldType) (X Y : finType) (P_X : X -> X -> R) (P_Y : Y -> Y -> R).
Variables (gamma : R) (differ : pred (X * Y)).

Definition first_difference_equation (D : X * Y -> R) := forall s,
  0 <= D s <= 1 /\
  if differ s then D s = 1
  else is_min (coupling (P_X s.1) (P_Y s.2)) (fun tau => gamma * dot tau D) (D s).

(** The distance is the least solution. *)
Definition first_difference (D : X * Y -> R) :=
  first_difference_equation D /\ forall D', first_difference_equation D' -> forall s, D s <= D' s.

End FirstDifference.
