"""Draw a seeded, stratified random sample."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from math import sqrt

_AT_LEAST = 2  # from each stratum, before any gets more
_BLOCK = 10
_EXTRA_SHARE = {"discontinued": 2}  # what gets published, and the only stratum that tells of reasons

Members = Mapping[int, bytes]  # a stratum's subjects, each with something that identifies it in any order of input


def draw(strata: Mapping[str, Members], size: int, seed: int) -> list[tuple[int, str]]:
    """Return subjects with their strata, in the order in which they are shown.

    A larger sample holds the smaller one, and each block of ten is shuffled so that its order tells nothing.
    """
    turns = _allocate({name: len(members) for name, members in strata.items()}, size)
    queues = {name: iter(_lucky(strata[name], count, seed)) for name, count in Counter(turns).items()}
    drawn = ((next(queues[name]), name) for name in turns)
    order: list[tuple[int, str]] = []
    while block := list(islice(drawn, _BLOCK)):
        order += sorted(block, key=lambda one: _lot(seed, b"order" + strata[one[1]][one[0]]))
    return order


def _allocate(sizes: Mapping[str, int], size: int) -> list[str]:
    """Hand out places one at a time, in proportion to the square roots of the strata's sizes."""
    taken: Counter[str] = Counter()

    def claim(name: str) -> tuple[int, float, str]:
        share = _EXTRA_SHARE.get(name, 1) * sqrt(sizes[name])
        return -min(taken[name], _AT_LEAST), share / (taken[name] + 0.5), name

    turns = []
    for _ in range(min(size, sum(sizes.values()))):
        turns.append(max((name for name in sizes if taken[name] < sizes[name]), key=claim))
        taken[turns[-1]] += 1
    return turns


def _lucky(members: Members, count: int, seed: int) -> list[int]:
    return heapq.nsmallest(count, members, key=lambda subject: _lot(seed, members[subject]))


def _lot(seed: int, identity: bytes) -> bytes:
    """A hash, unlike a generator of random numbers, is the same in every version of every library."""
    return hashlib.sha256(b"%d:%s" % (seed, identity)).digest()
