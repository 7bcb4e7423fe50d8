"""A class on one computer: the SSH server, each learner's process, and the teacher's view."""
