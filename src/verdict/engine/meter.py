"""Counting calls, tokens and cost."""

from collections import defaultdict

from verdict.comparison.runs import Usage
from verdict.judges.base import Judge, Price, Reply
from verdict.judges.prices import look_up
from verdict.rubrics.answers import Answer, Tokens


class Meter:
    def __init__(self) -> None:
        self.calls = 0
        self.questions = 0
        self._unbilled: defaultdict[tuple[Judge, str | None], Tokens] = defaultdict(Tokens)
        self._billed = Usage()

    def record(self, judge: Judge, reply: Reply) -> None:
        self.calls += 1
        self.questions += len(reply.outcomes)
        tokens = reply.tokens
        if tokens and reply.cost is None:
            self._unbilled[judge, reply.model].add(tokens)
        elif tokens:
            self._billed += Usage(tokens.input, tokens.output, reply.cost)
        elif judge.is_remote and any(isinstance(outcome, Answer) for outcome in reply.outcomes):
            self._billed.cost = None

    def usage(self, *, with_agents: bool = True) -> Usage:
        total = self._billed + Usage()
        for (judge, model), tokens in self._unbilled.items():
            if with_agents or not judge.is_agent:
                price = price_of(judge, model)
                total += Usage(tokens.input, tokens.output, price and price.of(tokens))
        return total


def price_of(judge: Judge, named: str | None) -> Price | None:
    """The price of the model that the provider named, else of the one asked for."""
    if judge.price is not None or judge.price_list is None:
        return judge.price
    names = filter(None, (named, judge.name.partition(":")[2]))
    return next(filter(None, (look_up(judge.price_list, name) for name in names)), None)
