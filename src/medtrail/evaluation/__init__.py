"""Measure a model against labelled notes."""
