"""What everything else is made of: arrays, notes, words, parameters, marks and blocks."""
