"""Liu et al.'s study: sentences that tell of a discontinuation, and its reason."""
