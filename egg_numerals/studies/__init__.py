"""Many runs: grids, seeds, workers and intervals."""
