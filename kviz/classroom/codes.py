"""The code of a class. It follows from the presenter's secret key, so no server has to remember either."""

import hashlib

ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # without the letters and digits that look alike
CODE_LENGTH = 8
IDLE_SECONDS = 2 * 60 * 60  # a class ends after so long on one step
_ROUNDS = 5_000  # of hashing, so that a second key for a known code cannot be found while a class lasts


def code_of(key: str) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", key.encode(errors="replace"), b"kviz class", _ROUNDS)
    number = int.from_bytes(digest)
    return "".join(ALPHABET[number // len(ALPHABET) ** place % len(ALPHABET)] for place in range(CODE_LENGTH))
