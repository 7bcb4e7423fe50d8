"""What the learner has set up and is looking at, and every number and sentence shown."""
