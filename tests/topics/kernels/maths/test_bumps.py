import numpy as np
import pytest

from kviz.data.generators import make_dataset
from kviz.kernels.formula import Formula
from kviz.kernels.vector import Gaussian, Polynomial
from kviz.models.logistic import KernelLogistic
from kviz.models.ridge import KernelRidge
from kviz.models.svm import SVM
from kviz.topics.kernels.maths.bumps import shares_at


@pytest.mark.parametrize("kernel", [Gaussian(), Polynomial(3), Formula("exp(-d)")], ids=repr)
@pytest.mark.parametrize("machine", [KernelRidge, KernelLogistic, SVM])
def test_the_shares_add_up_to_the_score(machine, kernel):
    data, x = make_dataset("moons", n=60), np.array([0.3, 0.7])
    model = machine(kernel).fit(data.X, data.y)
    shares = shares_at(model, x)
    assert shares.total == pytest.approx(model.decision_function([x])[0], abs=1e-5)
    assert (np.diff(np.abs(shares.values[shares.largest_first])) <= 0).all()
