"""Everything seen: the window, and the printed trip sheet."""
