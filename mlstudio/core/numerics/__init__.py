"""Speed and precision: solvers that reach the textbook’s optimum by a quicker or safer way."""
