"""The road network as typed flat arrays, who may use it when, and what routes are judged by."""
