"""What describes a run: its game, options and presets. Nothing here loads torch."""
