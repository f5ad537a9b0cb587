"""Linkages, tables and plots as HTML, for whole pages and for notebooks."""
