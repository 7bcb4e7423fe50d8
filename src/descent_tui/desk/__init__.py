"""One learner's lab and lesson, and every action on them. The screen and plain mode share it."""
