"""The screen. It draws what the desk holds, and turns keys and clicks into its actions."""
