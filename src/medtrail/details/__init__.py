"""Fill the columns that the model does not decide: dose, date, planned and the replacement."""
