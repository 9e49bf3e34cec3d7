"""The cohort report: count patients, withhold small counts, and draw one page."""
