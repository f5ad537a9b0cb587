"""A grammar that reproduces given parses, through hidden word senses and link types."""
