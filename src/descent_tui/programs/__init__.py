"""The update as a program: written out for a setup, shown live, and checked when a learner's."""
