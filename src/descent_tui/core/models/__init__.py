"""The models. To add one, write its file and list it here."""

from descent_tui.core.models.base import Column, Model
from descent_tui.core.models.linear import Linear
from descent_tui.core.models.logistic import Logistic, sigmoid
from descent_tui.core.models.network import Network

MODELS: dict[str, type[Model]] = {model.name: model for model in (Linear, Logistic, Network)}

__all__ = ["MODELS", "Column", "Linear", "Logistic", "Model", "Network", "sigmoid"]
