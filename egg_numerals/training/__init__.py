"""Training: phases, their Trainers, checkpoints and evaluation."""

# In the environment of a study's worker, so that the workers take the GPUs in turn.
WORKER_NUMBER = "EGG_NUMERALS_WORKER"
