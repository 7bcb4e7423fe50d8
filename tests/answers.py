"""The built-in course's answers, worked out on paper and rounded as a learner would."""

TYPED = {
    # downhill
    "first-price": "5",
    "house-error": "-2",
    "house-loss": "1 4 9 14 4.67",
    "cost-of-a-miss": "16",
    "houses-update": "2.267 1",
    "houses-predict": "3.267 5.534 7.801",
    # first-neuron
    "predict-three-hours": "35",
    "one-more-w": "3",
    "error-of-four-hours": "-6",
    "twenty-against-ten": "4",
    "ratio-of-square": "6,01",
    "chain-one-sample": "2*(-4)*3",
    "first-errors": "0 0 0 0 0 -20 -40 -60 -80 -100",
    "first-loss": "400 1600 3600 6400 10000 22,000 4400",
    "first-totals": "-20 -80 -180 -320 -500 -300 -1100",
    "first-gradient": "-440 -120",
    "first-update": "11/25 .12",
    "second-update": "-429.6 -117.12 0.8696 0.237",
    "nudge-check": "-439.989",
    "whole-update": "15 25 35 45 55 -5 -15 -25 -35 -45 25 225 625 1225 2025 "
    "-5 -30 -75 -140 -225 -125 4125 -475 825 -190 -50 10.19 5.05",
    "doubled-loss": "17600",
    "doubled-gradient": "-880",
    "guess-largest-rate": "0.07",
    "largest-rate": "0.0845",
    "needed-bias": "5",
    # in-code
    "code-variable": "45",
    "code-list": "60",
    "code-predictions": "55",
    "code-errors": "-15",
    "code-update": "0.23712",
    "code-totals": "-24",
    "code-stale": "-869.6",
    # real-data
    "totals-at-the-bottom": "0 0",
    "years-first-prediction": "114380.5",
    "scale-a-year": "1.41",
    "second-velocity": "-272",
    "updates-in-an-epoch": "20",
    # same-loop
    "sigmoid-of-zero": "0.5",
    "logistic-measure": ".5 .5 .5 .5 .5 .5 -.5 .5 -.5 -.5 .693 .693 .693 .693 .693 3.465 .693",
    "logistic-update": ".5 -1 1.5 -2 -2.5 -.5 -3.5 -.7 -.1 .07 .01",
    "count-parameters": "7",
    "forward-by-hand": "3",
    "backward-by-hand": "-2",
}

# Mistakes made on the way, at an exercise's first cell, with the name that each must get.
SLIPS = {
    "first-price": ("3", "forgot-bias"),
    "house-loss": ("-1", "negative-square"),
    "houses-update": ("-2.267", "uphill"),
    "first-loss": ("-400", "negative-square"),
    "first-gradient": ("-220", "missing-two"),
    "first-update": ("440", "no-rate"),
    "second-update": ("-117.12", "forgot-x"),
    "whole-update": ("10", "forgot-bias"),
}

# For each goal: the keys that reach it on the screen, and the commands in plain mode.
GOALS = {
    "fit-by-eye": ("w" + " right" * 15 + " b" + " right" * 8, "w 2; b 0.8"),
    "walk-in-the-dark": ("right " * 19 + "up " * 10, "; ".join(["more"] * 19 + ["up"] * 10)),
    "play-the-run": ("E", "play"),
    "shrink-h": ("left left left left", "less; less; less; less"),
    "watch-it-diverge": ("s s s s s", "step 5"),
    "back-to-training": ("m s E", "manual; step; end"),
    "freeze-the-bias": ("f E", "freeze; end"),
    "code-loop": ("E", "end"),
    "close-the-gap": ("E", "end"),
    "remove-the-outlier": ("e end enter ctrl+u enter escape", "edit; 8; none; "),
    "switch-on-scaling": ("X E", "scale; play"),
    "move-the-decision": ("b enter - 3 . 5 enter", "b -3.5"),
    "train-the-neuron": ("E", "update 200"),
    "train-the-network": ("E", "play"),
}
