"""Baseline: fit a line with pandas and scikit-learn, told how the CSV is written."""

import sys

import pandas as pd  # type: ignore[import-untyped]
from sklearn.linear_model import LinearRegression  # type: ignore[import-untyped]

if __name__ == "__main__":
    style = {"sep": ";", "decimal": ",", "thousands": "."} if "--european" in sys.argv else {}
    table = pd.read_csv(sys.argv[1], usecols=["x1", "y"], **style).dropna()
    model = LinearRegression().fit(table[["x1"]], table["y"])
    print(f"Result: w {model.coef_[0]}, b {model.intercept_}")
