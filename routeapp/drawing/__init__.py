"""The map as shapes to draw, apart from any toolkit."""
