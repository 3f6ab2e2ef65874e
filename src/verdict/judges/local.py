"""The embedded judge: it picks the option whose meaning is nearest to the case's. It does not reason."""

import asyncio
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from verdict.core.errors import InputError
from verdict.judges.base import Asker, CallFailed, Judge, Material, Reply
from verdict.rubrics.answers import Answer, Question
from verdict.rubrics.judges import DecisionJudge

if TYPE_CHECKING:
    from verdict.judges.embedder import Embedder, Vectors

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
TEMPERATURE = 0.05
RECENT_VECTORS = 4096

_OTHER_MODEL = "Name a model that knows its language: --model local:NAME."
_loading = threading.Lock()


class LocalJudge(Judge):
    identity = "local"

    def __init__(self, spec: DecisionJudge) -> None:
        self._model = spec.model or DEFAULT_MODEL
        self.name = f"local:{self._model}"
        self._embedder: Embedder | None = None
        self._queue: list[tuple[str, asyncio.Future[Vectors]]] = []
        self._drainer: asyncio.Task[None] | None = None
        self._recent: dict[str, asyncio.Future[Vectors]] = {}

    async def start(self) -> str:
        self._embedder = self._embedder or await asyncio.to_thread(_load, self._model)
        return self._embedder.name

    def reads(self, question: Question) -> Any:
        return [question.kind, _option_texts(question)]

    def refusal(self, material: Material) -> str | None:
        assert self._embedder
        return (
            None
            if self._embedder.can_read(material.text)
            else f"{self._model} cannot read this text. {_OTHER_MODEL}"
        )

    def prepare(self, questions: Sequence[Question]) -> Asker:
        for question in questions:
            bare = [option.name for option in question.options if not option.description]
            if bare and question.kind != "choice":
                raise InputError(
                    f"The local judge compares meanings, so every side of `{question.id}` needs a description",
                    hint=f"Describe {', '.join(bare)} under its `anchors` or `levels` (for a check, under `criteria`).",
                )
        options: list[Vectors] = []

        async def ask(material: Material) -> Reply:
            assert self._embedder
            if refusal := self.refusal(material):
                raise CallFailed(refusal)
            if not options:
                options.extend(_option_vectors(self._embedder, question) for question in questions)
            vector = await asyncio.shield(self._vector(material))
            return Reply(
                [_answer(q, each @ vector) for q, each in zip(questions, options, strict=True)],
                self._embedder.name,
            )

        return ask

    def _vector(self, material: Material) -> "asyncio.Future[Vectors]":
        """Recent vectors are kept, so the two sides of a diff embed each case once."""
        if material.digest not in self._recent:
            if len(self._recent) >= RECENT_VECTORS:
                del self._recent[next(iter(self._recent))]
            future = self._recent[material.digest] = asyncio.get_running_loop().create_future()
            self._queue.append((material.text, future))
            if self._drainer is None or self._drainer.done():
                self._drainer = asyncio.create_task(self._drain())
        return self._recent[material.digest]

    async def _drain(self) -> None:
        assert self._embedder
        while self._queue:
            batch, self._queue = self._queue, []
            try:
                vectors = await asyncio.to_thread(self._embedder.embed, [text for text, _ in batch])
            except Exception as error:  # Handed to those who wait, who would otherwise wait for ever.
                self._recent.clear()
                for _, future in batch:
                    future.set_exception(error)
            else:
                for (_, future), vector in zip(batch, vectors, strict=True):
                    future.set_result(vector)


def _load(model: str) -> "Embedder":
    with _loading:
        return _embedder(model)


@lru_cache(maxsize=2)
def _embedder(model: str) -> "Embedder":
    from verdict.judges.embedder import Embedder

    return Embedder(model)


def _option_texts(question: Question) -> list[list[str]]:
    """A name such as `yes` or `3` means nothing by itself, so only its description is read."""
    texts = []
    for name, description in question.options:
        has_meaning = question.kind == "choice" or not (
            name in ("no", "yes") or name.strip("-.0123456789") == ""
        )
        texts.append([name.replace("_", " ")] * has_meaning + ([description] if description else []))
    return texts


def _option_vectors(embedder: "Embedder", question: Question) -> "Vectors":
    import numpy as np

    from verdict.judges.embedder import unit

    options = _option_texts(question)
    if not all(embedder.can_read(" ".join(texts)) for texts in options):
        raise InputError(f"The local model cannot read the options of `{question.id}`", hint=_OTHER_MODEL)
    vectors = iter(embedder.embed([text for texts in options for text in texts]))
    return unit(np.array([sum(next(vectors) for _ in texts) for texts in options]))


def _answer(question: Question, similarities: "Vectors") -> Answer:
    import numpy as np

    weights = np.exp((similarities - similarities.max()).astype(np.float64) / TEMPERATURE)
    odds = tuple((weights / weights.sum()).round(6).tolist())
    return Answer(odds[1:] if question.kind == "yes_no" else odds)
