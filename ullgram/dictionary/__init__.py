"""Reading any Link Grammar dictionary, and the tools that look inside one."""
