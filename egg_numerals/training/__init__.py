"""Training: phases, their Trainers, checkpoints and evaluation."""
