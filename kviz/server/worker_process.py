"""A worker process. It takes jobs from the server that started it, on standard input, until that closes."""

import contextlib
import pickle
import signal
import sys
import traceback

import psutil

from kviz.data.progress import LISTENER
from kviz.errors import KvizError
from kviz.experiment.jobs import OUT_OF_MEMORY, steps
from kviz.server.answer import warm_up
from kviz.server.budget import limit_worker

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # Windows has classes, and others numbers


def work() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if (
        sys.argv[1] == "low"
    ):  # set here, because on Windows the server may know only a launcher of this process
        with contextlib.suppress(psutil.Error):
            psutil.Process().nice(_LOW_PRIORITY)
    warm_up()  # before memory is limited
    limit_worker()

    def reply(*message: object) -> None:
        replies.write(pickle.dumps(message, protocol=5))
        replies.flush()

    LISTENER.set(lambda fraction: reply("step", fraction, None))
    while requests.peek(1):  # type: ignore[union-attr]
        function, args = pickle.load(requests)
        try:
            for fraction, value in steps(function, args):
                reply("step", fraction, value)
            reply("done")
        except KvizError as error:
            reply("failed", error)
        except MemoryError:
            reply("failed", KvizError(OUT_OF_MEMORY))
        except BrokenPipeError:
            return
        except Exception:
            reply("failed", RuntimeError(traceback.format_exc()))
        args = value = None  # an idle worker keeps no table alive


if __name__ == "__main__":
    work()
