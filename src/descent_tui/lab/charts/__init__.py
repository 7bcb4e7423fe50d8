"""The plots as plain values. The screen draws them; plain mode reads out their descriptions."""
