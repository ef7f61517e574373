"""The tables that are learned from the rows before any network is trained."""
