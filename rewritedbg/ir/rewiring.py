"""Many changes to the operands of one op, at the cost of one."""

from collections import defaultdict
from collections.abc import Iterator

from rewritedbg.ir.graph import Op, Value


class Rewiring:
    """Values know their new users at once. The users' operands are stale until `finish`."""

    def __init__(self) -> None:
        self._places: dict[Op, defaultdict[Value, list[int]]] = {}

    def redirect(self, user: Op, old: Value, new: Value) -> None:
        if user not in self._places:
            self._places[user] = defaultdict(list)
            for place, operand in enumerate(user.operands):
                self._places[user][operand].append(place)
        moved = self._places[user].pop(old)
        self._places[user][new] += moved
        del old.users[user]
        new.users[user] = None

    def finish(self) -> Iterator[tuple[Op, list[Value]]]:
        """Each user, with the operands to give it."""
        pending, self._places = self._places, {}
        for user, places in pending.items():
            operands = list(user.operands)
            for value, its_places in places.items():
                for place in its_places:
                    operands[place] = value
            yield user, operands
