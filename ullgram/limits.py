"""Limits on input that more than one part of ullgram applies."""

MAX_SENTENCE_TOKENS = 250  # link-parser takes 253, walls included
MAX_PARSED_TOKENS = 253  # link-parser's, which the built-in parser keeps
MAX_PARSED_CHARACTERS = 20_000
MAX_TOKEN_BYTES = 200  # a dictionary's token holds 247, with quotes and subscript
