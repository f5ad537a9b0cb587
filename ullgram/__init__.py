"""Learn a grammar from raw text, compile it for Link Grammar, and score it link by link."""

__version__ = "0.1.0"
