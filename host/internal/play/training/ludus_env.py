"""Trains a bot against Ludus's sandboxed ones, in the shape of Gymnasium's environments.

    from ludus_env import Env

    with Env("weakest-link") as env:
        turn, info = env.reset(seed=1)
        turn, reward, terminated, truncated, info = env.step(max(turn["players"]))

An observation is the message that a script would get, and an action is its reply. The reward is the
seat's score when its match ends, and 0 before. VectorEnv plays many matches at once, and is far faster.
It needs Python 3.11, no packages, and `ludus` on the PATH.
"""

import contextlib
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, Self, TypedDict

Message = dict[str, Any]
Path = str | os.PathLike[str]

_FORMAT = 1


class Ended(TypedDict):
    """A match that is over. Its lists are by seat, and `bots` has None for the learner."""

    slot: int
    match: int
    seat: int
    moves: int
    bots: list[str | None]
    scores: list[float]
    failure: NotRequired[str]


class Info(TypedDict):
    """What comes with one slot's observation."""

    seat: int  # in the match of the observation, from 0
    illegal: NotRequired[str]  # why the last action was a fault; the game played its default move
    ended: NotRequired[Ended]  # the match of the last action, if that is over


class LudusError(RuntimeError):
    """Ludus refused a request, or stopped."""


def _plain(value: Any) -> Any:
    """Gives JSON the numbers and arrays of NumPy, PyTorch and JAX."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"an action cannot hold a {type(value).__name__}")


class VectorEnv:
    """Many matches at once, each in a slot of its own.

    When a match ends, the same step returns the first observation of the slot's next, as in
    Gymnasium's AutoresetMode.SAME_STEP. `truncated` says that the game's referee failed.
    """

    def __init__(
        self,
        game: Path,
        num_envs: int,
        *,
        opponents: Sequence[Path] = (),
        rules: Mapping[str, object] | None = None,
        contest: Path | None = None,
        jobs: int | None = None,
        ludus: Path = "ludus",
    ) -> None:
        """Starts `ludus env`, whose flags these are. The default opponents are the contest's, or the house bots."""
        if isinstance(opponents, str):
            raise TypeError(f"opponents takes a list, such as [{opponents!r}]")
        command = [os.fspath(ludus), "env", f"--game={os.fspath(game)}"]
        for key, value in (rules or {}).items():
            command.append(f"--rule={key}={value if isinstance(value, str) else json.dumps(value, default=_plain)}")
        command += [f"--{flag}={value}" for flag, value in (("contest", contest), ("jobs", jobs)) if value is not None]
        command += ["--", *(os.fspath(bot) for bot in opponents)]
        try:
            # In a session of its own it outlives a Ctrl-C that the trainer catches. It ends with its stdin.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except FileNotFoundError:
            raise LudusError(f"cannot find {command[0]}; put it on the PATH, or pass ludus=PATH") from None
        self._encode = json.JSONEncoder(separators=(",", ":"), default=_plain, allow_nan=False).encode
        self._unanswered = 1  # the greeting
        greeting = self._read()
        if greeting["format"] != _FORMAT:
            self.close()
            raise LudusError("this client is from another release; 'ludus env --client' writes the right one")
        self.num_envs = num_envs
        self.rules: dict[str, Any] = greeting["rules"]
        self.seats: int = greeting["seats"]
        self.opponents: list[str] = greeting["opponents"]
        self.reward_range: tuple[float, float] = tuple(greeting["scores"])

    def reset(
        self, *, seed: int | str | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[list[Message], list[Info]]:
        """Begins new matches. After the same seed, the same actions give the same matches. There are no options."""
        if options:
            raise ValueError("reset has no options; rules and opponents are given when the environment is made")
        answer = self._ask({"reset": self.num_envs, "seed": None if seed is None else str(seed)})
        return answer["messages"], [{"seat": seat} for seat in answer["seats"]]

    def step(self, actions: Any) -> tuple[list[Message], list[float], list[bool], list[bool], list[Info]]:
        """Takes a list or an array, with a reply for each slot."""
        answer = self._ask({"step": actions})
        rewards, terminated, truncated = [0.0] * self.num_envs, [False] * self.num_envs, [False] * self.num_envs
        infos: list[Info] = [{"seat": seat} for seat in answer["seats"]]
        for fault in answer["illegal"]:
            infos[fault["slot"]]["illegal"] = fault["reason"]
        for ended in answer["ended"]:
            if ended["moves"]:
                slot = ended["slot"]
                rewards[slot] = float(ended["scores"][ended["seat"]])
                (truncated if "failure" in ended else terminated)[slot] = True
                infos[slot]["ended"] = ended
        return answer["messages"], rewards, terminated, truncated, infos

    def close(self) -> None:
        """Ends Ludus. It may be called twice."""
        for pipe in (self._process.stdin, self._process.stdout):
            if pipe:
                with contextlib.suppress(OSError):
                    pipe.close()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, request: Mapping[str, object]) -> Any:
        pipe = self._process.stdin
        if not pipe or pipe.closed:
            raise LudusError("the environment is closed")
        line = self._encode(request).encode() + b"\n"
        while self._unanswered:  # a Ctrl-C came between a request and its answer
            self._read_line()
        self._unanswered += 1
        with contextlib.suppress(BrokenPipeError):  # the read says why
            pipe.write(line)
            pipe.flush()
        return self._read()

    def _read(self) -> Any:
        answer = json.loads(self._read_line())
        if "error" in answer:
            raise LudusError(answer["error"])
        return answer

    def _read_line(self) -> bytes:
        line = self._process.stdout.readline() if self._process.stdout else b""
        if not line:
            self.close()
            raise LudusError(f"ludus stopped with exit code {self._process.returncode}; its reason is on stderr")
        self._unanswered -= 1
        return line


class Env:
    """One match at a time. It takes the keywords of VectorEnv.

    A game sends no message at its end, so a match's last step repeats the observation before it.
    """

    def __init__(self, game: Path, **settings: Any) -> None:
        self._tables = VectorEnv(game, 1, **settings)
        self.rules, self.seats = self._tables.rules, self._tables.seats
        self.opponents, self.reward_range = self._tables.opponents, self._tables.reward_range
        self._observation: Message | None = None  # of the match under way
        self._next: tuple[Message, Info] | None = None  # of the match that began when the last one ended

    def reset(
        self, *, seed: int | str | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[Message, Info]:
        """Begins a match."""
        if self._next and seed is None and not options:
            observation, info = self._next
        else:
            [observation], [info] = self._tables.reset(seed=seed, options=options)
        self._observation, self._next = observation, None
        return observation, info

    def step(self, action: Any) -> tuple[Message, float, bool, bool, Info]:
        """Makes a move, and returns the observation, the reward, terminated, truncated and the info."""
        last = self._observation
        if last is None:
            raise LudusError("no match is under way; call reset")
        [observation], [reward], [terminated], [truncated], [info] = self._tables.step([action])
        self._observation = observation
        if terminated or truncated:
            self._observation, self._next = None, (observation, {"seat": info["seat"]})
            observation, info["seat"] = last, info["ended"]["seat"]
        return observation, reward, terminated, truncated, info

    def close(self) -> None:
        """Ends Ludus. It may be called twice."""
        self._tables.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
