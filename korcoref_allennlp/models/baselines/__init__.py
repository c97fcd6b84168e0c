"""The models that both papers compare themselves with."""
