"""Speed against plain baselines, as ratios from one run: `python -m benchmarks --help`."""
