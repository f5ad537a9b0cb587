"""The published methods, each a stage of the pipeline."""
