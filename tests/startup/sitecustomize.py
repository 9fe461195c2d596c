"""Every Python that the tests start runs this first. It spares them needless searches for garbage.

The tests start about a hundred kernels and commands. Left alone, each would search all of SciPy's
and matplotlib's objects again and again while it imports them, and once more as it ends.
"""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
