"""The grammar model and its text form, `.ulg`."""
