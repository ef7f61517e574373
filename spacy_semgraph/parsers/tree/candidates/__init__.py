"""The nodes and the values that one sentence could have, with their scores."""
