"""What a column holds, and how its values are spelt."""
