"""Fold each patient's mentions into episodes of use. `patients.fold_mentions` is the way in for a list in memory."""
