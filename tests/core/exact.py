"""Other implementations to hold the core to: exact fractions, and Newton's method in decimals."""

from decimal import Decimal, localcontext
from fractions import Fraction


def rows_of(xs, kind=Fraction):
    """Each sample's inputs, then a 1 for the bias."""
    return [[*map(kind, x if isinstance(x, list) else [x]), kind(1)] for x in xs]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def solve(matrix, right):
    """Gauss-Jordan elimination, for a matrix that is positive definite."""
    rows = [[*row, value] for row, value in zip(matrix, right, strict=True)]
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [a - row[i] * b for a, b in zip(row, rows[i], strict=True)]
    return [row[-1] for row in rows]


def exact_fit(xs, ys):
    """Least squares, from the normal equations: the weights, then the bias."""
    columns = list(zip(*rows_of(xs), strict=True))
    matrix = [[dot(a, b) for b in columns] for a in columns]
    return solve(matrix, [dot(column, map(Fraction, ys)) for column in columns])


def exact_descent(xs, ys, rate, start, beta=0):
    """The parameters, loss and gradient after 0, 1, 2, … updates."""
    rows, params, n = rows_of(xs), list(map(Fraction, start)), len(xs)
    velocity = [0] * len(params)
    while True:
        errors = [dot(params, row) - Fraction(y) for row, y in zip(rows, ys, strict=True)]
        gradient = [2 * dot(errors, column) / n for column in zip(*rows, strict=True)]
        yield params, dot(errors, errors) / n, gradient
        velocity = [beta * v + g for v, g in zip(velocity, gradient, strict=True)]
        params = [p - rate * v for p, v in zip(params, velocity, strict=True)]


def logistic_fit(xs, ys):
    """The lowest log loss, by Newton's method with 50 digits."""
    with localcontext(prec=50):
        rows = rows_of(xs, Decimal)
        columns = list(zip(*rows, strict=True))
        params = [Decimal(0)] * len(columns)
        for _ in range(60):
            chances = [1 / (1 + (-dot(params, row)).exp()) for row in rows]
            errors = [p - Decimal(y) for p, y in zip(chances, ys, strict=True)]
            weighted = [[p * (1 - p) * x for p, x in zip(chances, c, strict=True)] for c in columns]
            matrix = [[dot(a, b) for b in columns] for a in weighted]
            step = solve(matrix, [dot(errors, column) for column in columns])
            params = [p - s for p, s in zip(params, step, strict=True)]
            if max(map(abs, step)) < Decimal("1e-20"):
                return [float(p) for p in params]
    raise AssertionError("this data has no optimum")
