"""What each bug in a program is called, and what to change.

Advice is filled in with the program's own names: {who} is the parameters at fault, {w} the
weights, {b} the bias, {x} and {y} the data, {rate} the rate, {n} the rows in an update, and {line}
the place of the update. A bug with no id is described, and left out of the JSON's `mistakes`.
"""

from typing import NamedTuple


class Bug(NamedTuple):
    ids: tuple[str, ...]
    title: str
    advice: str


_SIGN = ("error-sign", "uphill")  # they give the same numbers
ADDS_THE_STEP = Bug(
    _SIGN,
    "Stepped uphill",
    "The gradient points uphill, and {line} adds it. Change that + to - for {who}. Turning the "
    "error round would do the same, so change only one of the two.",
)
REVERSED_GRADIENT = Bug(
    _SIGN,
    "The gradient has the wrong sign",
    "Each step of {who} goes uphill. Change one sign, and only one. With the step subtracted, the "
    "error is the prediction minus the target, and the derivative has no minus in front.",
)
ZERO_STEP = Bug(
    ("zero-step",),
    "The step is 0",
    "The gradient is not 0, yet {who} can never move. {cause}",
)
WHOLE_NUMBERS = Bug(
    ("whole-numbers",),
    "Cut to whole numbers",
    "{who} is an array of integers, so whatever is stored in it loses its decimals. Make it of "
    "floats: write its first values as 0.0, or add `dtype=float`.",
)
WHOLE_GRADIENT = Bug(
    ("whole-numbers",),
    "Cut to whole numbers",
    "The gradient loses its decimals before it is used. Either it is stored in an array of "
    "integers, which needs `dtype=float`, or it is divided with // where / belongs.",
)
DOUBLE_UPDATE = Bug(
    ("double-update",),
    "Updated twice",
    "{who} takes its step twice in each update: at {lines}. Keep only one.",
)
MISSING_TWO = Bug(
    ("missing-two",),
    "The 2 is in one derivative only",
    "The step of {who} is half as long as the rest call for. Put the 2 in every derivative, or "
    "in none.",
)
SUM_NOT_MEAN = Bug(
    ("sum-not-mean",),
    "Not divided by n",
    "The derivative for {who} is a total over the {n} rows, where the mean belongs. Divide it by "
    "the number of rows.",
)
WRONG_DIVISOR = Bug(
    ("wrong-divisor",),
    "Divided by the wrong number",
    "The step of {who} is that of a total divided by {divisor}. Divide it once, by the number of "
    "rows, which is {n}.",
)
NO_RATE = Bug(
    ("no-rate",),
    "Rate left out",
    "{who} takes the whole derivative as its step. At {line}, multiply the derivative by {rate}.",
)
RATE_TOO_LARGE = Bug(("rate-too-large",), "The rate is too large for this data", "{limit}")
FROZEN_GRADIENT = Bug(
    ("frozen-gradient",),
    "The gradient never changes",
    "Every update uses the errors of the starting values. Work the predictions out inside the "
    "loop, from {who}, which is what {line} changes.",
)
STALE_GRADIENT = Bug(
    ("stale-gradient",),
    "Gradients carried over",
    "The gradient for {who} still holds that of the update before. {zeroing}",
)
SEQUENTIAL = Bug(
    ("sequential",),
    "One parameter updated too early",
    "A derivative is taken after another parameter has moved. Work out every derivative before "
    "{line} changes any. If new values go into a second array, it must be a copy, and not another "
    "name for the first.",
)
SWAPPED_GRADIENTS = Bug(
    ("swapped-gradients",),
    "The derivatives are swapped",
    "{w} is stepped by the derivative for {b}, and {b} by that for {w}. The one whose errors are "
    "multiplied by the input belongs to {w}. Check the order in which they are returned and used.",
)
SKIPPED_FIRST_ROW = Bug(
    ("skipped-row",),
    "The first row is left out",
    "Python counts from 0, so the rows run from 0 to {last}. Start at row 0.",
)
SKIPPED_LAST_ROW = Bug(
    ("skipped-row",),
    "The last row is left out",
    "A range or a slice stops just before its end. To reach row {last}, it must end at {n}.",
)
FORGOT_BIAS = Bug(
    ("forgot-bias",),
    "Bias left out",
    "{b} is updated, but the predictions are made without it. Add {b} to each.",
)
FORGOT_X = Bug(
    ("forgot-x",),
    "Error not multiplied by the input",
    "The derivative for {w} adds up the errors alone. Multiply each by its own row of {x} first.",
)
BROADCAST = Bug(
    ("broadcast",),
    "A column minus a row",
    "Every prediction is compared with all {n} targets: shapes ({n}, 1) and ({n},) subtract into "
    "a {n}×{n} table. Give the predictions and {y} the same shape, with `.reshape(-1, 1)` on the "
    "one that is flat.",
)
NEVER_ADDED_UP = Bug(
    (),
    "The rows are never added up",
    "{who} grows to a number for each row. A derivative is one number: take the mean over the "
    "rows before the step.",
)
LAST_ROW_ONLY = Bug(
    (),
    "Only the last row counts",
    "The derivative for {who} comes from the last row only. Either its line keeps no running "
    "total, or it is not indented far enough to be inside the loop over the rows, or the total "
    "is set back to 0 inside that loop.",
)
BIAS_TIMES_X = Bug(
    (),
    "The bias's error is multiplied by the input",
    "The derivative for {b} adds up each error times its input, as that for {w} does. For {b}, "
    "add up the errors alone.",
)
SQUARES_FOR_PRODUCTS = Bug(
    (),
    "Squares in place of products",
    "The derivative for {w} adds up the squares of the errors. It needs error times input.",
)
SUMS_MULTIPLIED = Bug(
    (),
    "Added first, multiplied after",
    "The derivative for {w} multiplies the total of the errors by the inputs. Multiply each "
    "error by its own input, and then add.",
)
LOST_BRACKETS = Bug(
    (),
    "The bias has the wrong sign in the error",
    "The errors are those of a prediction that subtracts {b}. `y - w * x + b` does that: put "
    "brackets round the whole prediction.",
)
MIRRORED_SIGMOID = Bug(
    (),
    "The sigmoid is mirrored",
    "The predictions are 1 / (1 + exp(z)). The sigmoid has a minus: `1 / (1 + exp(-z))`.",
)
OVERWRITTEN = Bug(
    (),
    "The old value is lost",
    "{line} sets {who} to the step itself. Take the step from the old value: `-=`, and not `= -`.",
)
ABSOLUTE_ERRORS = Bug(
    (),
    "The errors have lost their signs",
    "Take away the `abs` at {absolute}. An error's sign says which way to step, so the gradient "
    "needs the prediction minus the target, in that order, with its sign.",
)
SWAPPED_PARAMETERS = Bug(
    (),
    "The parameters change places",
    "The new values are right, but {w} is given that of {b}, and {b} that of {w}. Store them in "
    "the order in which they are worked out or returned.",
)
TARGETS_FOR_INPUTS = Bug(
    (),
    "The error is multiplied by the target",
    "The derivative for {w} uses error times target. It needs error times input.",
)
ROUNDED_CHANCES = Bug(
    (),
    "The predictions are rounded to 0 or 1",
    "The gradient needs the sigmoid's own value, such as 0.73. Compare it with 0.5 only when you "
    "want a label, and not for the update.",
)
SQUASHED_TWICE = Bug(
    (),
    "The sigmoid is applied twice",
    "The predictions go through two sigmoids, so they stay between 0.5 and 0.73. Keep one. In "
    "PyTorch, `BCEWithLogitsLoss` has a sigmoid inside it, and `BCELoss` has none.",
)
HALF_DIVIDED = Bug(
    (),
    "Only the predictions are divided by n",
    "In the derivative for {who}, the targets' total is not divided by the {n} rows. Subtract "
    "the targets from the predictions first, in brackets, and divide the whole.",
)
PENALTY_REVERSED = Bug(
    (),
    "The penalty has the wrong sign",
    "It pushes {who} away from 0, where a penalty pulls towards 0. Change the sign of the "
    "penalty's term, and no other.",
)
WRONG_LENGTH = Bug(
    (),
    "The step has the wrong length",
    "The step of {who} points the right way, but is {times} times as long as it should be. It "
    "should be {rate} times the derivative, with the 2 and the number of rows used once each.",
)

# Right in a program of one's own, but not what lesson 3 asks for.
ROW_BY_ROW = Bug(
    (),
    "An update after every row",
    "Lesson 3 makes one update from all the rows, and this updates {who} after every row. Keep a "
    "running total for each derivative. The update comes after the loop over the rows, so it "
    "starts as far in as that loop's `for` does.",
)
IN_BATCHES = Bug(
    (),
    "An update from only some of the rows",
    "Lesson 3 makes each update from all the rows, and this updates {who} from {batch} at a "
    "time. For lesson 3, take every derivative over all of {x} and {y}.",
)
BIAS_NOT_LEARNED = Bug(
    (),
    "The bias is not learned",
    "Only {who} changes inside the loop. The bias needs its own update there, indented as far "
    "as {line} is.",
)
