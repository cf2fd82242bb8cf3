"""Exact routes under costs that change with every choice: a customisable contraction hierarchy."""
