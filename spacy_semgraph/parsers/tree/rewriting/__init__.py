"""Reversible changes between a call as a log has it and the program that the network learns."""
