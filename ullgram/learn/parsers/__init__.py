"""Provisional parsers: stages that link the words of the training text."""
