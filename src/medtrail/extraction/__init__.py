"""Run the stages on a note, on a stream of notes, and on a data frame."""
