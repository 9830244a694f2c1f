"""The k-spectrum kernel on strings."""

from collections.abc import Iterator

from kviz.kernels.counting import CountingKernel, Part, check_size


class Spectrum(CountingKernel):
    """K(s, t) counts the pairs of equal substrings of length k, one from s and one from t."""

    def __init__(self, k: int = 3) -> None:
        self.k = k

    def check(self) -> None:
        check_size("k", self.k, least=1)

    def parts(self, text: str) -> Iterator[Part]:
        for start in range(len(text) - self.k + 1):
            yield text[start : start + self.k], range(start, start + self.k)

    def formula(self) -> str:
        return f"K = pairs of equal substrings of length {self.k}"
