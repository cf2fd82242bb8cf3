"""The map canvas and its tiles."""
