"""From a history to a profile. Pure: no map, no clock and no files."""
