"""One module a tab. Each has a `VIEW`: its settings, controls and actions, and a pure `build`."""
