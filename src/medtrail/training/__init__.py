"""Train encoders. Everything here but `passages` needs the `train` extra."""
