"""What stages hand to each other, and the array helpers that they share."""
