"""Chapter 4 of the thesis: its experiments, its tables and figures, and its claims."""
