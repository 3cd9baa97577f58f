"""Two small problems, and what correct programs in doubles give for them."""
import json

import doubles
import numpy as np

STEP = np.array([[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.05, 0.15, 0.8]])
MU, NU = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.2, 0.7])
BRIDGE = {"problem": "bridge", "mu": list(MU), "nu": list(NU)}
BRIDGE["reference"] = {"transition": STEP.tolist(), "interior_times": 1}
OPTIMUM = doubles.sinkhorn(STEP @ STEP, MU, NU, 200)
COUPLINGS = doubles.imf([STEP] * 2, MU, NU, 6)

X = np.array([[0.7, 0.3], [0.4, 0.6]])
Y = np.array([[0.5, 0.5, 0], [0, 0.2, 0.8], [0.9, 0, 0.1]])
COST = np.array([[0.1, 1, 0.5], [0.9, 0, 0.3]])
CHAINS = {"problem": "distance", "discount": 0.4, "cost": COST.tolist()}
CHAINS.update(x={"transition": X.tolist()}, y={"transition": Y.tolist()})
PAIRS, KERNEL = doubles.value_iteration(X, Y, COST, 0.4, 40)
INDEPENDENT = np.einsum("ac,bd->abcd", X, Y)
FIRST = {**CHAINS, "metric": "first-difference", "cost": [[0, 1, 0], [1, 0, 0]]}


def plain(output):
    return json.loads(json.dumps(output, default=lambda array: array.tolist()))


def trace(couplings, divergence=doubles.kl):
    return {"iterates": [{"k": k, "kl": divergence(pi, OPTIMUM)} for k, pi in enumerate(couplings)]}


def changed(array, index, value):
    array = array.copy()
    array[index] = value
    return array
