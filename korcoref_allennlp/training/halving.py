"""The schedule of Park et al. 2017. AllenNLP's `reduce_on_plateau` fails on a current torch."""

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.learning_rate_schedulers.learning_rate_scheduler import (
    _PyTorchLearningRateSchedulerWithMetricsWrapper,
)
from allennlp.training.optimizers import Optimizer


@LearningRateScheduler.register("korcoref_halving")
class Halving(_PyTorchLearningRateSchedulerWithMetricsWrapper):
    """Halves the rate when the validation score has not risen for more than `patience` epochs."""

    def __init__(self, optimizer: Optimizer, patience: int = 0) -> None:
        super().__init__(
            torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, "max", 0.5, patience)
        )
