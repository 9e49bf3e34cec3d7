"""Fan and Zhang's study: the use status of dietary supplements."""
