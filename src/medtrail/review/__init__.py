"""A local page on which people validate the model on their own notes, and correct its labels."""
