"""A worker process. It takes jobs from the server that started it, on standard input, until that closes."""

import pickle
import signal
import sys
import traceback

from kviz.data.progress import LISTENER
from kviz.errors import KvizError
from kviz.experiment.fit import run
from kviz.experiment.jobs import OUT_OF_MEMORY, steps
from kviz.experiment.settings import resolve
from kviz.server.budget import limit_stores, limit_worker


def work() -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    run(resolve({})[0], {})  # the libraries load, and BLAS reserves its buffers, before memory is limited
    limit_stores()
    limit_worker()

    def reply(*message: object) -> None:
        replies.write(pickle.dumps(message, protocol=5))
        replies.flush()

    LISTENER.set(lambda fraction: reply("step", fraction, None))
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
        except MemoryError:
            reply("failed", KvizError(OUT_OF_MEMORY))
        except BrokenPipeError:
            return
        except Exception:
            reply("failed", RuntimeError(traceback.format_exc()))
        args = value = None  # an idle worker keeps no table alive


if __name__ == "__main__":
    work()
