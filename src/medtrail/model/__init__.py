"""Decide which candidates are mentions, and the event and reason of each."""
