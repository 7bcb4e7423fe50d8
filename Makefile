# scripts/tasks.py does the work, so that Windows, which has no make, does the same.
# Any Python 3 can start it: it looks for one that suits the project.
PYTHON ?= python3
TASKS := run test lint bench picture peers

.PHONY: $(TASKS) check
# The tasks share .venv.
.NOTPARALLEL:

run test bench: PASSED_ON = $(ARGS)

$(TASKS):
	@command -v $(PYTHON) >/dev/null || \
	  { echo "$(PYTHON) was not found. descent-tui needs a Python from 3.11 to 3.15." >&2; exit 1; }
	@$(PYTHON) scripts/tasks.py $@ $(PASSED_ON)

check: lint test
