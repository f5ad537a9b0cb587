"""Text and parse files, in and out."""
