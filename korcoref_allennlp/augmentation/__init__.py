"""Makes more training documents out of labelled ones."""
