"""From a model's probabilities to spans and clusters."""
