"""Find Java, start it, and share rows with it."""
