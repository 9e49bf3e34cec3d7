"""The two papers' methods as models: keywords and SEVR (Liu et al.), rules and maximum entropy (Fan and Zhang)."""
