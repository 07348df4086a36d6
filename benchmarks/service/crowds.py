"""A store's users, and the logins that they make in each round."""

import random
from collections.abc import Iterator
from itertools import cycle

from benchmarks.service.load import login_request
from benchmarks.service.people import Person, Stage
from benchmarks.service.stores import Store

FEW = 100
LOGINS_A_ROUND = 800

Rounds = Iterator[list[bytes]]


def few(store: Store, people: list[Person], stage: Stage) -> Rounds:
    """Each user sends each drawing once. The users are then reset, or those would be replays."""
    cast = dict(zip(map(_name, range(FEW)), cycle(people)))
    logins = [
        login_request(store.api_key, user, person.bodies[turn])
        for turn in range(max(len(person.bodies) for person in people))
        for user, person in cast.items()
        if turn < len(person.bodies)
    ]
    while True:
        store.put({user: person.records[stage] for user, person in cast.items()})
        yield logins[:LOGINS_A_ROUND]


def many(store: Store, people: list[Person], count: int, rounds: int) -> Rounds:
    """Regulars, scattered among newcomers, each log in once: no round finds its rows cached."""
    chance = random.Random(0)
    cast = dict(zip(map(_name, range(count)), cycle(people)))
    active = chance.sample(list(cast), rounds * LOGINS_A_ROUND)
    newcomers = {user: person.records["newcomer"] for user, person in cast.items()}
    store.put(newcomers | {user: cast[user].records["regular"] for user in active})
    store.settle()
    logins = [login_request(store.api_key, u, chance.choice(cast[u].bodies)) for u in active]
    return iter([logins[start::rounds] for start in range(rounds)])


def _name(number: int) -> str:
    return f"user-{number}"
