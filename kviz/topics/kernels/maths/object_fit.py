"""A model fitted to half of a task's objects, and measured on the other half."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from kviz.arrays import Matrix, Vector
from kviz.errors import KvizError
from kviz.experiment.cache import cached
from kviz.kernels.base import take
from kviz.metrics.ranking import Ranking
from kviz.models.base import KernelMachine
from kviz.topics.kernels.maths.object_tasks import Task, read_task


@dataclass(frozen=True)
class FittedTask:
    task: Task
    train: Vector  # the rows of the task that are fitted, positives first
    gram: Matrix
    ranking: Ranking  # of the held-out objects
    stop_reason: str | None


@cached
def fit_task(kind: str, written: str, model: KernelMachine) -> FittedTask:
    """Read a task, and fit a copy of `model`, whose kernel must be one for this kind of object."""
    task = read_task(kind, written)
    train, test = np.flatnonzero(~task.held_out), np.flatnonzero(task.held_out)
    train = train[np.argsort(-task.y[train], kind="stable")]
    objects = take(task.objects, train)
    fitted = clone(model)
    gram = fitted.kernel(objects, objects)
    if not gram.any():
        raise KvizError("Every training string is shorter than k, so none has any parts. Lower k.")
    scores = fitted.fit(objects, task.y[train]).decision_function(take(task.objects, test))
    return FittedTask(
        task=task,
        train=train,
        gram=gram,
        ranking=Ranking(task.y[test], scores),
        stop_reason=fitted.stop_reason_,
    )
