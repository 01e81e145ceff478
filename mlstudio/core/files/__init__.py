"""Tables in, scenes kept, predictions out."""
