"""The SVM’s optimum, found far faster than by SMO."""
