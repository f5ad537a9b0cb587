"""Builders: stages that make a grammar."""
