"""Work done away from the window: in a thread, or in a process that can be killed."""
