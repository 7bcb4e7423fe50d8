"""The maths: data, models, optimisers and the trainer. This is the Python API."""

from descent_tui.core.dataset import Dataset
from descent_tui.core.models import Linear, Logistic, Model, Network
from descent_tui.core.optimizers import Adam, Descent, Momentum, Optimizer
from descent_tui.core.setup import Setup
from descent_tui.core.step import Status, Step
from descent_tui.core.trainer import Trainer
from descent_tui.core.tuning import tuned

__all__ = [
    "Adam",
    "Dataset",
    "Descent",
    "Linear",
    "Logistic",
    "Model",
    "Momentum",
    "Network",
    "Optimizer",
    "Setup",
    "Status",
    "Step",
    "Trainer",
    "tuned",
]
