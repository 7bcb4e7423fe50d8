"""From a lab's options to a plan for descending a formula."""

from descent_tui.core.formulas.descent import FormulaSetup, tuned_for_formula
from descent_tui.lab.configuring import fields_from, optimizer_asked
from descent_tui.lab.hills import HILLS
from descent_tui.lab.options import SETUP_OPTIONS, Options


def configured_formula(options: Options) -> FormulaSetup:
    """Options on data are passed over, so that they still hold when the data is gone back to."""
    given = {name: text for name, text in options.items() if not SETUP_OPTIONS[name].needs_data}
    function = given.pop("function")
    if hill := HILLS.get(function.strip()):
        function = hill.function
        given = {"start": hill.start, "rate": hill.rate, "steps": hill.steps} | given
    fields = fields_from({}, {"optimizer": optimizer_asked(given), **given})
    setup = FormulaSetup(function, **fields)
    if "rate" in given:
        return setup
    keep_optimizer = "optimizer" in given or "momentum" in given
    return tuned_for_formula(setup, keep_optimizer=keep_optimizer, keep_steps="steps" in given)
