"""Parse a large corpus on Ray."""
