"""From scores to the best well-formed tree."""
