"""One painter for the screen and for exported figures."""
