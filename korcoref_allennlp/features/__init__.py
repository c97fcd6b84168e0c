"""From a document to the arrays that a network reads. Nothing here needs torch.

Whatever reaches a network belongs to a version: the text that Kiwi sees, the passages, the
candidates, the pair features, and the sieves with their word lists. An archive names its version,
and a released version never changes.

1: the features of 0.1.0.
2: markup is hidden, predicates are candidates, and pairs are compared by agreement.
"""

LATEST_VERSION = 2
