"""The pipeline: which stages there are, how they are chosen, run and resumed."""
