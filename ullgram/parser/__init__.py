"""The built-in parser, which needs no Link Grammar library; and what any parser gives."""
