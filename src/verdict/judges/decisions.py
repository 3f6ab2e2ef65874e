"""Decision APIs: typed questions in, probabilities out. What differs by provider is in `codecs`."""

from collections.abc import Sequence

import msgspec

from verdict.core.errors import InputError
from verdict.judges.access import Access, Endpoint, request_options
from verdict.judges.base import Asker, CallFailed, Material, Reply
from verdict.judges.codecs import CODECS
from verdict.judges.remote import JsonPoster, RemoteJudge
from verdict.rubrics.answers import Answer, Question
from verdict.rubrics.judges import DecisionJudge

BEYOND_NOISE = 0.25
"""Repeats of one question have been seen to move a probability by up to 0.08."""
BYTES_PER_TOKEN = 3
"""Fewer than English needs, so that a text is refused rather than cut."""


class DecisionApi(RemoteJudge):
    def __init__(self, spec: DecisionJudge, access: Access) -> None:
        self._codec = codec = CODECS[spec.provider]
        self._model = spec.model or codec.default_model
        self._options = request_options(spec.options)
        self._environment = access.environment
        endpoint = Endpoint(access, spec.provider, spec.base_url, spec.api_key_env)
        super().__init__(f"{spec.provider}:{self._model}", JsonPoster(access, endpoint, ""), self._options)
        self.independent = bool(spec.options.get("independent", codec.independent))
        self.max_questions = codec.max_questions
        self.price_list = codec.price_list

    async def start(self) -> None:
        self.poster.endpoint.key()
        self.poster.path = self._codec.path(self._model, self._environment)
        self.poster.connect()

    def names_version(self, model: str) -> bool:
        return super().names_version(model) and (self._codec.resolves_aliases or model != self._model)

    def contradicts(self, stored: Answer, live: Answer, model: str) -> bool:
        moves = (abs(old - new) for old, new in zip(stored.probabilities, live.probabilities, strict=True))
        return not self.names_version(model) and max(moves) > BEYOND_NOISE

    def prepare(self, questions: Sequence[Question]) -> Asker:
        codec, call = self._codec, self.poster.call
        for question in questions:
            if question.kind == "level" and len(question.options) > codec.max_levels:
                raise InputError(
                    f"`{question.id}` has {len(question.options)} levels, and {self.name} takes {codec.max_levels}",
                    hint="Keep fewer anchors or labels, or list the ones to offer under `levels`.",
                )
        encoded = msgspec.json.encode(codec.questions(questions))
        fixed = {**self._options, "model": self._model, "questions": msgspec.Raw(encoded)}
        cuts_at = codec.cuts_at(self._model)

        async def ask(material: Material) -> Reply:
            if cuts_at and (len(material.text.encode()) + len(encoded)) > cuts_at * BYTES_PER_TOKEN:
                raise CallFailed(f"too long for {self.name}, which would cut it at {cuts_at:,} tokens")
            body = await call({**fixed, codec.evidence_key: codec.material(material)}, codec.decoder)
            reply = codec.reply(body, questions)
            if cuts_at and reply.tokens and reply.tokens.input >= cuts_at * 0.99:
                raise CallFailed(f"{self.name} cut the input at {cuts_at:,} tokens", reply.tokens)
            return reply

        return ask
