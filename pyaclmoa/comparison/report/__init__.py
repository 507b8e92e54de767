"""Draw and word what a comparison found."""
