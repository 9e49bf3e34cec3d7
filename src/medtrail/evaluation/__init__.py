"""Measure a model's mentions against labels."""
