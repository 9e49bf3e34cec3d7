"""The shape of a note: its words, lines, sentences, sections and cue words."""
