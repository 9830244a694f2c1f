"""A worker process. It takes jobs from the server that started it, on standard input, until that closes."""

import os
import pickle
import signal
import sys
import traceback

import kviz.experiment.fit  # noqa: F401  (loaded now, so that the first job need not wait for it)
from kviz.errors import KvizError
from kviz.experiment.jobs import steps


def work() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # the quick refits of a class come first

    def reply(*message: object) -> None:
        replies.write(pickle.dumps(message, protocol=5))
        replies.flush()

    replies.write(b"!")  # ready
    replies.flush()
    while requests.peek(1):  # type: ignore[union-attr]
        function, args = pickle.load(requests)
        try:
            for fraction, value in steps(function, args):
                reply("step", fraction, value)
            reply("done")
        except KvizError as error:
            reply("failed", error)
        except BrokenPipeError:
            return
        except Exception:
            reply("failed", RuntimeError(traceback.format_exc()))


if __name__ == "__main__":
    work()
