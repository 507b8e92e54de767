"""From an analyst's table to rows of numbers, and from clusters back to its terms."""
