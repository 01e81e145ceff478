"""What the classifiers that decide by Bayes' rule share: their priors, and how they are shown."""
