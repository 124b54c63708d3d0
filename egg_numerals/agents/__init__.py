"""Encoders, heads, losses and games, each a component that EGG's own classes accept."""

# Each name loads on first use, so that a game's --help needs no torch.
lazy from egg_numerals.agents.additive import make_adding_receiver, make_subtracting_sender
lazy from egg_numerals.agents.encoders import LinearEncoder, SetEncoder, SumEncoder
lazy from egg_numerals.agents.estimators import Reinforce, SelfCritical
lazy from egg_numerals.agents.game import OTHER_SETS, DirectGame, Game, SignallingGame
lazy from egg_numerals.agents.grading import graded, reconstruct_costs, select_costs
lazy from egg_numerals.agents.heads import (
    CountHead,
    MagnitudeHead,
    SelectHead,
    SequenceHead,
    encode_each,
)
lazy from egg_numerals.agents.images import Canvas, ImageEncoder
lazy from egg_numerals.agents.language import language_of, log_probability, messages_of
lazy from egg_numerals.agents.losses import (
    Loss,
    count_loss,
    reconstruct_loss,
    select_loss,
    sequence_loss,
)
lazy from egg_numerals.agents.members import Population, choosing, in_turn
lazy from egg_numerals.agents.population import PartitionedGame, PopulationGame
lazy from egg_numerals.agents.receivers import make_receiver
lazy from egg_numerals.agents.scoring import (
    best_candidates,
    count_answered,
    count_error,
    max_ranked,
    play_rounds,
    ranks_among,
)
lazy from egg_numerals.agents.senders import make_sender
lazy from egg_numerals.agents.transformers import make_transformer_receiver, make_transformer_sender

__all__ = [
    "OTHER_SETS",
    "Canvas",
    "CountHead",
    "DirectGame",
    "Game",
    "ImageEncoder",
    "LinearEncoder",
    "Loss",
    "MagnitudeHead",
    "PartitionedGame",
    "Population",
    "PopulationGame",
    "Reinforce",
    "SelectHead",
    "SelfCritical",
    "SequenceHead",
    "SetEncoder",
    "SignallingGame",
    "SumEncoder",
    "best_candidates",
    "choosing",
    "count_answered",
    "count_error",
    "count_loss",
    "encode_each",
    "graded",
    "in_turn",
    "language_of",
    "log_probability",
    "make_adding_receiver",
    "make_receiver",
    "make_sender",
    "make_subtracting_sender",
    "make_transformer_receiver",
    "make_transformer_sender",
    "max_ranked",
    "messages_of",
    "play_rounds",
    "ranks_among",
    "reconstruct_costs",
    "reconstruct_loss",
    "select_costs",
    "select_loss",
    "sequence_loss",
]
