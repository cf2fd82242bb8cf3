"""OpenStreetMap files, and what their tags mean to a driver."""
