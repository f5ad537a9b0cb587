"""Known grammars in, learned grammars out: generate, learn and compare their languages."""
