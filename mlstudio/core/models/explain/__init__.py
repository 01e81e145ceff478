"""What the models show of their workings, kept apart so that the algorithms stay short."""
