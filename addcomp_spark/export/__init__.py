"""Files for other tools: tables, vectors and models."""
