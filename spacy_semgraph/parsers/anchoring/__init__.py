"""From scores and a gold program to the positions of its nodes."""
