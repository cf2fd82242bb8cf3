"""A profile: the fold of a learner over a driver's history."""

from typing import NamedTuple

import numpy as np

from routeapp.learn.events import Choice
from routeapp.learn.perceptron import Perceptron, State
from routeapp.roads.attributes import ATTRIBUTES, NAMES

# The default passes on for long enough that a choice comes out first wherever the bounds allow it.
LEARNERS = {"default": Perceptron(passes=400, bounded=True), "classic": Perceptron()}


class Profile(NamedTuple):
    """What has been learned from a history, up to one event."""

    learner: Perceptron
    state: State
    weights: tuple[float, ...]
    last_event: int

    @classmethod
    def of(cls, learner: Perceptron, state: State | None = None, last_event: int = 0) -> "Profile":
        """Return the profile with this state, or the one before any event."""
        state = state or learner.start()
        return cls(learner, state, learner.weights(state), last_event)

    def after(self, event: int, choice: Choice) -> "Profile":
        """Return the profile after one more event."""
        rows = [[route.attributes.get(name, np.nan) for name in NAMES] for route in choice.routes]
        state = self.learner.learn(self.state, np.array(rows), choice.chosen)
        return self.of(self.learner, state, event)


def fold_version(learner: Perceptron) -> str:
    """Return a name for all that a state depends on. Under another, the history is replayed."""
    table = [(each.name, each.default, each.scale, each.least) for each in ATTRIBUTES]
    return f"1 {learner} {table}"
