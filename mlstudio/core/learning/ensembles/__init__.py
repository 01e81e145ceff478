"""What ensembles share: their stages, their error curves and their members' pictures."""
