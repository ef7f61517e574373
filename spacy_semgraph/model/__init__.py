"""From docs to score arrays, and the loss on those."""

from .bilstm import build_bilstm
from .loss import Loss, separable_loss
from .parser import build_parser, overflows
from .updater import Updater

__all__ = ["Loss", "Updater", "build_bilstm", "build_parser", "overflows", "separable_loss"]
