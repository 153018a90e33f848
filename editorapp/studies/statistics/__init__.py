"""Assignment and analysis, as pure functions over plain data. Nothing here imports Django."""
