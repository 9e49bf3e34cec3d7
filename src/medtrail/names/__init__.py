"""Propose the spans that may name a drug, and say which drug each would be."""
