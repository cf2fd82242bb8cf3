"""The use cases, and `Advisor` in front of them."""
