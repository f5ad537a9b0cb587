"""Clusterers and taggers: stages that give words their classes."""
