"""Stages for text from a formal language, where what never occurs is as telling as what does."""
