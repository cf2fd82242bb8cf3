"""Finding places by what people type."""
