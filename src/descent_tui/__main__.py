"""`python -m descent_tui`."""

from descent_tui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
