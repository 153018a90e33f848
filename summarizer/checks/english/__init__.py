"""The checks for English: numbers, names and the word list. Not hedges or negations."""
