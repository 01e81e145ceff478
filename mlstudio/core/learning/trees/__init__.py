"""What every model made of trees shares: growing one, asking it, and drawing it."""
