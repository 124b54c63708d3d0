"""Encoders, heads, losses and games, each a component that EGG's own classes accept."""

from egg_numerals.agents.encoders import LinearEncoder, SetEncoder
from egg_numerals.agents.estimators import Reinforce, SelfCritical
from egg_numerals.agents.game import DirectGame, Game, SignallingGame
from egg_numerals.agents.heads import CountHead, SelectHead, SequenceHead
from egg_numerals.agents.images import Canvas, ImageEncoder
from egg_numerals.agents.losses import count_loss, select_loss, sequence_loss
from egg_numerals.agents.receivers import make_receiver
from egg_numerals.agents.senders import make_sender
from egg_numerals.agents.speech import language_of, log_probability, messages_of

__all__ = [
    "Canvas",
    "CountHead",
    "DirectGame",
    "Game",
    "ImageEncoder",
    "LinearEncoder",
    "Reinforce",
    "SelectHead",
    "SelfCritical",
    "SequenceHead",
    "SetEncoder",
    "SignallingGame",
    "count_loss",
    "language_of",
    "log_probability",
    "make_receiver",
    "make_sender",
    "messages_of",
    "select_loss",
    "sequence_loss",
]
