"""From options to trained agents. Options, defaults and flags load without torch."""
