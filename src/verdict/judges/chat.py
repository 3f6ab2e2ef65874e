"""One turn with a chat model: Anthropic's, or any behind an OpenAI-compatible endpoint."""

import re
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field

from verdict.judges.access import Access, Endpoint
from verdict.judges.base import CallFailed
from verdict.judges.remote import JsonPoster
from verdict.rubrics.answers import Tokens

ANTHROPIC_VERSION = "2026-10-21"
SMALLEST_CONTEXT = 2000
CUT_OFF = ("length", "max_tokens", "model_context_window_exceeded")


class Completion(NamedTuple):
    text: str
    model: str | None
    tokens: Tokens | None
    unfinished: str | None
    """Why the text is not a whole answer: a refusal or a cut-off."""


class Turn(NamedTuple):
    system: str
    user: str
    max_tokens: int
    schema: dict[str, Any] | None = None
    effort: str | None = None
    seed: int | None = None


class _Block(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    content: str | list[_Block] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _OpenAIReply(Struct):
    choices: list[_Choice]
    model: str | None = None
    usage: dict[str, Any] | None = None


class _AnthropicReply(Struct):
    content: list[_Block]
    model: str | None = None
    stop_reason: str | None = None
    usage: dict[str, Any] = field(default_factory=dict)


_OPENAI = msgspec.json.Decoder(_OpenAIReply)
_ANTHROPIC = msgspec.json.Decoder(_AnthropicReply)


class Chat:
    def __init__(
        self,
        access: Access,
        provider: str,
        model: str,
        *,
        base_url: str | None = None,
        key_variable: str | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.provider, self.model = provider, model
        self._options = options or {}
        endpoint = Endpoint(access, provider, base_url, key_variable)
        if provider == "anthropic":
            self.poster = JsonPoster(
                access, endpoint, "/v1/messages", {"anthropic-version": ANTHROPIC_VERSION}
            )
        else:
            # A server of one's own usually has no key.
            endpoint.needs_key = endpoint.is_default or key_variable is not None
            self.poster = JsonPoster(access, endpoint, "/chat/completions")
        # OpenAI's reasoning models refuse `max_tokens`, and Ollama reads nothing else.
        self._sends_max_tokens = not endpoint.is_default and not re.match(r"gpt-\d|o\d", model)

    async def complete(self, turn: Turn) -> Completion:
        return await (self._anthropic if self.provider == "anthropic" else self._openai)(turn)

    async def _openai(self, turn: Turn) -> Completion:
        messages = [{"role": "system", "content": turn.system}] if turn.system else []
        schema = turn.schema and {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": turn.schema},
        }
        optional = {
            "max_completion_tokens": turn.max_tokens,
            "max_tokens": turn.max_tokens if self._sends_max_tokens else None,
            "reasoning_effort": turn.effort,
            "seed": turn.seed,
            "response_format": schema,
        }
        body = _without_nulls(optional | self._options)
        body |= {"model": self.model, "messages": [*messages, {"role": "user", "content": turn.user}]}
        reply = await self.poster.call(body, _OPENAI)
        usage, tokens = reply.usage, None
        if usage:
            cached = _number(usage.get("prompt_tokens_details"), "cached_tokens")
            tokens = Tokens(_number(usage, "prompt_tokens"), _number(usage, "completion_tokens"), cached)
            # Ollama cuts what does not fit, and says nothing. Every word takes at least one token.
            if SMALLEST_CONTEXT <= tokens.input < 0.8 * (len(turn.system.split()) + len(turn.user.split())):
                raise CallFailed(
                    f"the server cut the input at {tokens.input:,} tokens; raise its context size", tokens
                )
        if not reply.choices:
            raise CallFailed("unreadable reply: it has no choices", tokens)
        choice = reply.choices[0]
        stopped = choice.finish_reason if choice.finish_reason in ("length", "content_filter") else None
        unfinished = "refusal" if choice.message.refusal else stopped
        content = choice.message.content
        text = _text_of(content) if isinstance(content, list) else content
        return Completion(text or choice.message.refusal or "", reply.model, tokens, unfinished)

    async def _anthropic(self, turn: Turn) -> Completion:
        config = {
            "format": turn.schema and {"type": "json_schema", "schema": turn.schema},
            "effort": turn.effort,
        }
        optional = {
            "system": turn.system,
            "output_config": {key: value for key, value in config.items() if value},
        }
        body = _without_nulls(
            {"max_tokens": turn.max_tokens}
            | {key: value for key, value in optional.items() if value}
            | self._options
        )
        body |= {"model": self.model, "messages": [{"role": "user", "content": turn.user}]}
        reply = await self.poster.call(body, _ANTHROPIC)
        cached = _number(reply.usage, "cache_read_input_tokens")
        sent = (
            _number(reply.usage, "input_tokens")
            + cached
            + _number(reply.usage, "cache_creation_input_tokens")
        )
        tokens = Tokens(sent, _number(reply.usage, "output_tokens"), cached) if reply.usage else None
        text = _text_of(reply.content)
        unfinished = None if reply.stop_reason in ("end_turn", "stop_sequence", None) else reply.stop_reason
        return Completion(text, reply.model, tokens, unfinished)


def _without_nulls(body: dict[str, Any]) -> dict[str, Any]:
    """So a null in `options` takes out a field that a server refuses."""
    return {key: value for key, value in body.items() if value is not None}


def _text_of(blocks: list[_Block]) -> str:
    """Without the blocks of reasoning."""
    return "".join(block.text for block in blocks if block.type == "text")


def _number(usage: Any, key: str) -> int:
    value = usage.get(key) if isinstance(usage, dict) else None
    return value if isinstance(value, int) else 0
