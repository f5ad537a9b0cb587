"""A grammar made ready for a parser, ours or link-parser: link types, costs and spellings."""
