"""A route as a driver meets it: what to know beforehand, and what to do at each turn."""
