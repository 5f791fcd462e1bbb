import signal
import threading

import numpy as np
import pytest

import warpglass
from warpglass import _progress


class Interrupter:
    """Takes the place of standard error, and presses Ctrl-C once a bar shows there."""

    def __init__(self):
        self.shown = ""

    def write(self, text):
        if "%" in text and not self.shown:
            self.shown = text
            threading.Thread(target=signal.raise_signal, args=[signal.SIGINT]).start()

    def isatty(self):
        return True

    def flush(self):
        pass


@pytest.fixture
def ctrl_c():
    """A shell's background jobs ignore the signal, and the run would never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("label", ["count", "gemm-naive", "sweep"])
def test_an_endless_run_shows_a_bar_and_ctrl_c_ends_it(module, monkeypatch, label):
    """Python code draws the bar and takes the signal meanwhile, so the GIL is free."""
    screen, count = Interrupter(), np.zeros(1, np.uint64)
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 0.2)
    options = {"mode": "detailed"}
    runs = {
        "count": lambda: module.count[1, 1](count, 2**62, **options),
        "gemm-naive": lambda: warpglass.run("gemm-naive", params={"N": 4096}, **options),
        "sweep": lambda: warpglass.sweep("gemm-naive", params={"N": "2048..4096:32"}, **options),
    }
    with pytest.raises(KeyboardInterrupt):
        runs[label]()
    assert label in screen.shown
    assert count[0] == 0
    module.count[1, 1](count, 3)
    assert count[0] == 3


def test_a_limit_on_instructions_ends_a_launch(module):
    with pytest.raises(warpglass.KernelError, match="instructions"):
        module.count[1, 1](np.zeros(1, np.uint64), 2**62, max_instructions=1000)
