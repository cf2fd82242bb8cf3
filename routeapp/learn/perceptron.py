"""The differential perceptron of Rogers and Langley.

A choice among N routes gives N - 1 pairs. Where the weights price the chosen route x1 no lower
than a rejected one x2, they move by eta * (x2 - x1). After each choice the pairs are passed over
until nothing changes, or for a limited number of passes.

What the paper leaves open: each attribute is multiplied by a fixed scale and divided by the trip's
quickest time, so that all attributes and all trips count alike; and time's weight stays at 1.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from routeapp.arrays import Floats
from routeapp.kernel import kernel
from routeapp.roads.attributes import ATTRIBUTES, DEFAULT_WEIGHTS, TIME

State: TypeAlias = dict[str, Floats]

_SCALES = np.array([attribute.scale for attribute in ATTRIBUTES], np.float64)
_LEAST = np.array([attribute.least for attribute in ATTRIBUTES]) / _SCALES
_SHORTEST_TRIP_S = 60.0  # or a hop round the corner would outweigh a day's driving


@dataclass(frozen=True)
class Perceptron:
    """The learner's settings. Its state is passed in and returned, never changed."""

    eta: float = 0.3
    passes: int = 20
    remembered_pairs: int = 400  # so that the ten-thousandth choice is as quick as the tenth
    bounded: bool = False  # hold weights at their least while learning, not only when planning

    def start(self) -> State:
        """Return the state before any choice."""
        return {"scaled": DEFAULT_WEIGHTS / _SCALES, "pairs": np.empty((0, len(_SCALES)))}

    def learn(self, state: State, routes: Floats, chosen: int) -> State:
        """Return the state after a choice among rows of attributes. NaN is an unknown one."""
        quickest_s = max(routes[:, TIME].min(), _SHORTEST_TRIP_S)
        differences = np.nan_to_num(np.delete(routes, chosen, axis=0) - routes[chosen])
        pairs = np.r_[state["pairs"], differences * _SCALES / quickest_s][-self.remembered_pairs :]
        scaled = state["scaled"].copy()
        if len(differences):
            least = _LEAST if self.bounded else np.full_like(_LEAST, -np.inf)
            _train(scaled, pairs, least, self.eta, self.passes)
        return {"scaled": scaled, "pairs": pairs}

    def weights(self, state: State) -> tuple[float, ...]:
        """Return the seconds per unit of each attribute, none so low as to buy detours."""
        return tuple((np.maximum(state["scaled"], _LEAST) * _SCALES).tolist())


@kernel
def _train(weights: Floats, pairs: Floats, least: Floats, eta: float, passes: int) -> None:
    for _ in range(passes):
        mistakes = 0
        for pair in range(len(pairs)):
            margin = 0.0
            for column in range(len(weights)):
                margin += weights[column] * pairs[pair, column]
            if margin <= 0:  # a tie is a mistake too: the chosen route must come out first
                mistakes += 1
                for column in range(len(weights)):
                    if column != TIME:
                        moved = weights[column] + eta * pairs[pair, column]
                        weights[column] = max(moved, least[column])
        if mistakes == 0:
            return
