"""The bot, which also collects its young garbage on SIGUSR1, so that a benchmark can say whose cost that is."""

import gc
import signal

from bot import main

if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, lambda *_: gc.collect(1))
    main()
