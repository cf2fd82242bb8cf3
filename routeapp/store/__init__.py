"""What is kept in the data folder: the database, and prepared maps."""
