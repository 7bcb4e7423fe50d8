"""The body of the training loop in plain Python, and the update lines that NumPy shares."""

from typing import NamedTuple

from descent_tui.core import Adam, Momentum, Setup


class Statement(NamedTuple):
    code: str
    kind: str
    """What it works out: a kind of cell in the worked table, `z`, or `velocity`."""
    parameter: str = ""


_SIGMOID = '''\
def sigmoid(z):
    """1 / (1 + exp(-z)), arranged so that exp never overflows."""
    return exp(min(z, 0)) / (1 + exp(-abs(z)))'''
_LOG_LOSS = '''\
def log_loss(z, y):
    """-log(sigmoid(z)) if y is 1, and -log(1 - sigmoid(z)) if y is 0."""
    return max(z * (1 - 2 * y), 0) + log1p(exp(-abs(z)))'''
_ADAM = '''\
def adam(value, slope, m, s, rate, t):
    """Update number t. m averages the slopes, and s their squares."""
    m = {beta!r} * m + (1 - {beta!r}) * slope
    s = {squares!r} * s + (1 - {squares!r}) * slope * slope
    size = (s / (1 - {squares!r}**t)) ** 0.5 + {epsilon!r}
    return value - rate * m / (1 - {beta!r}**t) / size, m, s'''


def beyond_plain_python(setup: Setup) -> str:
    """What in this setup plain Python cannot say briefly, if anything."""
    if not setup.model.one_bowl:
        return "a network"
    if setup.data.input_count > 1:
        return "several inputs"
    return "mini-batches" if setup.batched else ""


def learned(setup: Setup) -> list[str]:
    """The variables that hold the parameters, but for a frozen bias."""
    return [name for name in variables(setup) if name != "b" or not setup.freeze_bias]


def variables(setup: Setup) -> tuple[str, ...]:
    return ("w", "b") if setup.model.one_bowl else ("w", "c", "v", "b")


def measuring(setup: Setup) -> list[Statement]:
    """From the parameters to the table's columns, short of e·x."""
    errors = Statement("errs = [p - y for p, y in zip(preds, ys)]", "error")
    if setup.model.classifies:
        return [
            Statement("zs = [w * x + b for x in xs]", "z"),
            Statement("preds = [sigmoid(z) for z in zs]", "prediction"),
            errors,
            Statement("losses = [log_loss(z, y) for z, y in zip(zs, ys)]", "square"),
        ]
    return [
        Statement("preds = [w * x + b for x in xs]", "prediction"),
        errors,
        Statement("squares = [e * e for e in errs]", "square"),
    ]


def body(setup: Setup) -> list[Statement]:
    """One update: a line for each column of the worked table, and for each line beneath it."""
    twice = "" if setup.model.factor == 1 else f"{setup.model.factor} * "
    summed = {"w": "prods", "b": "errs"}
    return [
        *measuring(setup),
        Statement("prods = [e * x for e, x in zip(errs, xs)]", "product"),
        Statement(f"loss = sum({'losses' if setup.model.classifies else 'squares'}) / n", "loss"),
        *(Statement(f"d{p} = {twice}sum({summed[p]}) / n", "gradient", p) for p in learned(setup)),
        *updating(setup),
    ]


def updating(setup: Setup) -> list[Statement]:
    optimizer, names = setup.optimizer, learned(setup)
    if isinstance(optimizer, Adam):
        call = "{0}, m_{0}, s_{0} = adam({0}, d{0}, m_{0}, s_{0}, rate, step + 1)"
        return [Statement(call.format(p), "update", p) for p in names]
    if isinstance(optimizer, Momentum):
        return [
            *(
                Statement(f"v_{p} = {optimizer.beta!r} * v_{p} + d{p}", "velocity", p)
                for p in names
            ),
            *(Statement(f"{p} = {p} - rate * v_{p}", "update", p) for p in names),
        ]
    return [Statement(f"{p} = {p} - rate * d{p}", "update", p) for p in names]


def memory(setup: Setup) -> list[str]:
    """The line that starts the optimiser's memory at 0, if it has one."""
    kept = "ms" if isinstance(setup.optimizer, Adam) else "v" * setup.optimizer.memory_size
    names = [f"{letter}_{p}" for p in learned(setup) for letter in kept]
    return [" = ".join([*names, "0.0"])] if names else []


def optimizer_functions(setup: Setup) -> list[str]:
    adam = setup.optimizer
    if not isinstance(adam, Adam):
        return []
    return [_ADAM.format(beta=adam.beta, squares=adam.beta_squares, epsilon=adam.epsilon)]


def model_functions(setup: Setup) -> list[str]:
    return [_SIGMOID, _LOG_LOSS] if setup.model.classifies else []
