"""From words to score arrays, and the loss on those."""
