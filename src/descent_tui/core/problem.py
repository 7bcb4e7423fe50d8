"""A model on some data, as an objective."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.curvature import curvature_of, second_derivatives
from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.features.decorrelating import Decorrelate, Directions, directions_of
from descent_tui.core.features.pipeline import Pipeline, Stage
from descent_tui.core.features.powers import Expanded, Features, Powers, expanded
from descent_tui.core.features.scaling import ScaleInputs, ScaleTargets, centre_and_spread
from descent_tui.core.graph.working import Working, working_of
from descent_tui.core.layout import Layout
from descent_tui.core.mean_loss import MeanLoss
from descent_tui.core.model import Forward, Model
from descent_tui.core.objective import Curvature, Objective, Reading, Rows
from descent_tui.core.optimum import FAR_TARGETS, Optimum, find_optimum, in_plain_powers, stiffness
from descent_tui.core.parts.losses import LabelLoss
from descent_tui.errors import InputError

_LARGEST_TARGET = 1e154  # its square is the largest number that a computer holds
_LARGEST_INPUT = 1e300
_NARROW = 40  # in a narrower valley, even momentum may need over 300 updates
_ROWS_IN_A_PICTURE = 500
_MOST_NEWTON_WORK = 2e9  # rows × parameters²
_MOST_SPARSE_PARAMETERS = 150


@dataclass(frozen=True)
class Problem(Objective):
    data: Dataset
    """The training rows."""
    model: Model
    scaled: bool
    reshaped: bool
    frozen_bias: float | None
    degree: int = 1

    def __post_init__(self) -> None:
        self.model.loss.check(self.data, self.model.name)
        targets, name = self.data.targets, self.data.target_name
        if np.abs(targets).max() >= _LARGEST_TARGET / np.sqrt(len(targets)):
            raise InputError(
                f'"{name}" reaches {np.abs(targets).max():.3g}, and the sum of such squares is '
                "too large for a computer's numbers. Write it in a larger unit."
            )
        sizes = self.features.input_sizes
        if not sizes.max() < _LARGEST_INPUT:
            raise InputError(
                f'"{self.features.input_names[sizes.argmax()]}" reaches {sizes.max():.3g}, which '
                "is too large for a computer's numbers. Write it in a larger unit."
            )

    @cached_property
    def features(self) -> Features:
        """What the first weights multiply, in the data's units: the inputs and any powers."""
        powers = Powers.plain(self.data, self.degree) if self.degree > 1 else None
        return expanded(self.data, powers)

    @cached_property
    def layout(self) -> Layout:
        return self.model.layout(self.features.input_count)

    @cached_property
    def working(self) -> Working:
        return working_of(self.model, self.features.input_count)

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    @property
    def row_count(self) -> int:
        return len(self.data)

    @cached_property
    def frozen(self) -> NDArray[np.bool_] | None:
        return None if self.frozen_bias is None else self.layout.is_output_bias

    def start(self, seed: int) -> Vector:
        return self.model.start(self.features.input_count, seed)

    def evaluate(self, params: Vector, rows: Rows = None) -> Reading:
        mean = self._mean_loss if rows is None else MeanLoss(self.model, self.samples.rows(rows))
        loss, gradient, totals = mean.at(params)
        if penalty := self.model.penalty:
            loss += self.penalty(params)
            gradient = penalty.with_slope(gradient, params, self.strengths)
        return loss, gradient, totals

    @property
    def evaluator(self) -> Callable[[Vector], Reading]:
        return self.evaluate if self.model.penalty else self._mean_loss.at

    @cached_property
    def _mean_loss(self) -> MeanLoss:
        return MeanLoss(self.model, self.samples)

    def loss_at(self, params: Vector, rows: Rows = None) -> float:
        model, samples = self.model, self.samples if rows is None else self.samples.rows(rows)
        total = sum(
            model.loss.measure(model.forward(params, block.features).z, block.targets)[0]
            for block in samples.blocks()
        )
        return total / len(samples) + self.penalty(params)

    # The penalty

    @cached_property
    def stakes(self) -> Vector:
        """How much each parameter's cost counts. Mixing the inputs changes the first weights,
        and this keeps the penalty on those that they stand for."""
        stakes = self.layout.is_weight.astype(float)
        if isinstance(self._input_stage, Decorrelate):
            self.layout.layers[0].of(stakes)[:, :-1] = self._input_stage.stakes
        return stakes

    @cached_property
    def strengths(self) -> Vector:
        """Each parameter's λ."""
        return self.stakes * (self.model.penalty.strength if self.model.penalty else 0.0)

    def cost(self, params: Vector) -> float:
        """The penalty, before it is multiplied by λ."""
        penalty = self.model.penalty
        return float(self.stakes @ penalty.cost(params * self.layout.is_weight)) if penalty else 0

    def penalty(self, params: Vector) -> float:
        return self.model.penalty.strength * self.cost(params) if self.model.penalty else 0.0

    @property
    def pulls(self) -> Vector | None:
        return self.strengths if self._shrinks else None

    @property
    def _shrinks(self) -> bool:
        return self.model.penalty is not None and self.model.penalty.shrinks

    # The units that descent works in

    @cached_property
    def pipeline(self) -> Pipeline:
        powers = self._basis.powers if isinstance(self._basis, Expanded) else None
        stages = (powers, self._input_stage, self._target_stage() if self.scaled else None)
        return Pipeline(tuple(filter(None, stages)))

    @property
    def _centred(self) -> bool:
        """Centring mixes w into b, so a frozen b would move after all."""
        return self.frozen_bias is None

    @cached_property
    def centred_powers(self) -> Powers | None:
        return Powers.centred(self.data, self.degree) if self.degree > 1 else None

    @cached_property
    def _best_basis(self) -> Features:
        """The features that keep most digits. A penalty is on the plain powers' own weights."""
        is_penalised = self.model.penalty and self.model.penalty.strength
        if self._centred and not is_penalised:
            return expanded(self.data, self.centred_powers)
        return self.features

    @property
    def _basis(self) -> Features:
        """The features that descent's inputs are made from."""
        return self._best_basis if self.scaled and self.reshaped else self.features

    @cached_property
    def _directions(self) -> Directions:
        directions = directions_of(self._basis, self._centred)
        return directions.stiffened(np.full(self._basis.input_count, stiffness(self.model)))

    @property
    def narrowness(self) -> float:
        """Of the valley that the standardised features make."""
        return self._directions.narrowness

    @cached_property
    def _input_stage(self) -> Stage | None:
        if not self.scaled:
            return None
        # An L1 penalty sets single weights to 0, so its inputs must stay apart.
        if self.reshaped and not self._shrinks and self.narrowness > _NARROW:
            return self._directions.principal()
        return self.scaling

    def _target_stage(self) -> Stage | None:
        if not self.model.loss.quadratic:
            return None
        targets = self.data.targets
        if self.model.widths:  # hidden neurons start with outputs of about 1
            return ScaleTargets(*centre_and_spread(targets, centred=self._centred))
        centre = centre_and_spread(targets)[0]
        far = self._centred and abs(centre) > FAR_TARGETS * targets.std()
        return ScaleTargets(centre) if self.reshaped and far else None

    @cached_property
    def scaling(self) -> ScaleInputs:
        """Each feature's centre and spread: 0 and 1 if the run is not scaled."""
        count = self.features.input_count
        if not self.scaled:
            return ScaleInputs(np.zeros(count), np.ones(count))
        return ScaleInputs.of(self._basis, centred=self._centred)

    @cached_property
    def samples(self) -> Dataset:
        """The training rows in working units."""
        return self.in_working_units(self.data)

    def in_working_units(self, data: Dataset) -> Dataset:
        with np.errstate(all="ignore"):
            return self.pipeline.apply(data)

    def to_data_units(self, params: Vector) -> Vector:
        with np.errstate(all="ignore"):
            return self.pipeline.to_data_units(params, self.layout) if self.scaled else params

    def to_working_units(self, params: Vector) -> Vector:
        with np.errstate(all="ignore"):
            return self.pipeline.to_working_units(params, self.layout) if self.scaled else params

    def in_centred_powers(self, params: Vector) -> Vector:
        """From working units to a polynomial's centred form, with no loss of digits."""
        assert self.centred_powers
        powers, *later = self.pipeline.stages
        with np.errstate(all="ignore"):
            params = Pipeline(tuple(later)).to_data_units(params, self.layout)
            if powers != self.centred_powers:
                self.centred_powers.change_layers(self.layout.split(params))
        return params

    def loss_in_data_units(self, loss: float) -> float:
        return self.pipeline.loss_in_data_units(loss)

    def gradient_in_data_units(self, params: Vector) -> Vector:
        """Of the loss over all rows, at parameters that are themselves in the data's units."""
        gradient, model = np.zeros_like(params), self.model
        with np.errstate(all="ignore"):
            for block in self.features.blocks():
                sums = model.totals(params, block.features, block.targets)[1]
                gradient += sums * (model.loss.factor / len(self.data))
            if model.penalty:
                # Each penalised weight is one of these weights times a number.
                ones = self.layout.is_weight.astype(float)
                stages = (self.scaling, self._target_stage() if self.scaled else None)
                units = Pipeline(tuple(filter(None, stages))).to_working_units(ones, self.layout)
                strengths = self.loss_in_data_units(model.penalty.strength) * ones * units**2
                gradient = model.penalty.with_slope(gradient, params, strengths)
        return gradient

    def predict(self, params: Vector, inputs: Matrix) -> Matrix:
        """Predictions for rows of inputs, both in the data's units."""
        with np.errstate(all="ignore"):
            predictions = self.model.predict(params, self.pipeline.features(inputs))
            return self.pipeline.predictions_in_data_units(predictions)

    def forward(self, params: Vector, inputs: Matrix) -> Forward:
        """Every layer's numbers, in working units, for rows of inputs in the data's."""
        with np.errstate(all="ignore"):
            return self.model.forward(params, self.pipeline.features(inputs))

    def likeliest(self, params: Vector, inputs: Matrix) -> Vector:
        """For a classifier: each row's place among `label_names`."""
        assert isinstance(self.model.loss, LabelLoss)
        return self.model.loss.likeliest(self.forward(params, inputs).z)

    @property
    def label_names(self) -> tuple[str, ...]:
        """Empty if the model predicts numbers."""
        loss = self.model.loss
        if not loss.takes_labels:
            return ()
        named = self.data.labels or ()
        return (*named, *map(str, range(len(named), max(2, loss.outputs))))

    def terms(self, params: Vector, inputs: Matrix) -> Matrix:
        """A row for each hidden neuron's part in a predicted number, but for a constant."""
        if not (self.layout.hidden and self.model.loss.quadratic):
            return np.empty((0, len(inputs)))
        with np.errstate(all="ignore"):
            activations = self.forward(params, inputs).inputs[-1]
            terms = self.layout.output.of(params)[0, :-1, None] * activations[:-1]
            return self.pipeline.predictions_in_data_units(terms)

    @property
    def prediction_range(self) -> tuple[float, float] | None:
        """Chances go from 0 to 1. Other predictions have no bounds."""
        return (0.0, 1.0) if self.model.loss.takes_labels else None

    @property
    def prediction_name(self) -> str:
        data = self.data
        if len(self.label_names) != 2:
            return data.target_name
        return f"chance that {data.target_name} is {self.label_names[-1]}"

    # What is known of the loss's shape

    @property
    def is_quadratic(self) -> bool:
        return self.model.is_one_neuron and self.model.loss.quadratic

    @property
    def is_straight(self) -> bool:
        """Whether the predictions lie along a line, or a plane."""
        return self.is_quadratic and self.degree == 1

    @cached_property
    def target_spread(self) -> float:
        return float(self.data.targets.std())

    @property
    def loss_name(self) -> str:
        return "loss with its penalty" if self.model.penalty else "loss"

    @property
    def yardstick_name(self) -> str:
        return "a blind guess" if self.model.loss.takes_labels else super().yardstick_name

    @cached_property
    def yardstick(self) -> float:
        return self.model.loss.flat_loss(self.data.targets)

    @cached_property
    def is_solvable(self) -> bool:
        """Whether the loss has a single valley, whose bottom can be found in a few seconds."""
        if self.model.is_one_neuron or self.layout.hidden:
            return self.model.is_one_neuron
        count = len(self.names)
        if self._shrinks and count > _MOST_SPARSE_PARAMETERS:
            return False
        return len(self.data) * count**2 <= _MOST_NEWTON_WORK

    @cached_property
    def optimum(self) -> Optimum | None:
        if not self.is_solvable:
            return None
        if self._best_basis == self.features:
            return self._solved
        return in_plain_powers(self._solved, self._best_basis)

    @cached_property
    def _solved(self) -> Optimum:
        """The optimum as weights of `_best_basis`."""
        penalty_is_scaled = self.scaled and self.model.penalty is not None
        return find_optimum(self._best_basis, self.model, self.frozen_bias, penalty_is_scaled)

    @cached_property
    def bottom(self) -> Vector:
        """The optimum's parameters in working units."""
        assert self.optimum
        if self._basis == self.features:
            return self.to_working_units(self.optimum.params)
        with np.errstate(all="ignore"):
            later = Pipeline(self.pipeline.stages[1:])
            return later.to_working_units(self._solved.params, self.layout)

    def is_at_best(self, params: Vector) -> bool:
        if self.optimum is None or self._best_basis == self.features:
            return super().is_at_best(params)
        assert self.centred_powers
        centred = self.in_centred_powers(params)
        with np.errstate(all="ignore"):
            away = self.layout.output.of(centred - self._solved.nearest(centred))
            gaps = (away @ self.centred_powers.to_plain).ravel()
        # Where many fits are equally good, the plain weights have no digits of their own to reach.
        is_plain_near = self.optimum.undecided or (abs(gaps) <= self.optimum.tolerance).all()
        return self._solved.is_near(centred) and bool(is_plain_near)

    @cached_property
    def curvature(self) -> Curvature | None:
        return None if self.optimum is None else curvature_of(self, self.optimum)

    def heights(self, points: Matrix) -> Vector:
        if not self.model.is_one_neuron:
            return super().heights(points)
        with np.errstate(all="ignore"):
            if self.is_quadratic and self.frozen_bias is None and not self._shrinks:
                away, bends = points - self.bottom, second_derivatives(self, self.bottom)
                heights: Vector = ((away @ bends) * away).sum(axis=1) / 2
                return heights
            stride = math.ceil(len(self.data) / _ROWS_IN_A_PICTURE)
            some = self.samples.rows(slice(None, None, stride))
            losses = self.model.loss.row_losses(points @ some.features, some.targets).mean(axis=1)
            if self.model.penalty:
                losses += self.model.penalty.cost(points) @ self.strengths
            heights = np.subtract(losses, losses.min())
        return np.asarray(heights)


@lru_cache(maxsize=8)
def problem_for(
    data: Dataset,
    model: Model,
    scaled: bool,
    reshaped: bool,
    frozen_bias: float | None,
    degree: int,
) -> Problem:
    """Shared by every run on the same data, so that a new rate costs no new analysis."""
    return Problem(data, model, scaled, reshaped, frozen_bias, degree)
