# A Weakest Link bot whose vote depends on every bit that NumPy computes.
import zlib

import ludus
import numpy as np

dice = np.random.default_rng()
weights = np.random.default_rng(1).normal(size=(9, 9))


@ludus.bot
def vote(turn):
    noise = dice.normal(size=9) + np.random.rand(9)
    mixed = np.tanh(weights @ noise) + np.exp(np.linalg.solve(weights, noise) / 99)
    spectrum = np.sort(np.abs(np.fft.rfft(mixed.astype(np.float32))))
    bits = mixed.tobytes() + spectrum.tobytes() + np.sqrt(noise - 9).tobytes()
    others = np.array(turn.opponents())
    return others[zlib.crc32(bits) % len(others)]
