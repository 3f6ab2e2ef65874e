"""The JSON Schema that a rubric's JSON inputs must meet."""

from collections.abc import Callable
from typing import Any

from verdict.core.document import spell_location
from verdict.core.text import one_line


def input_validator(schema: dict[str, Any]) -> Callable[[Any, bool], str | None]:
    """A function that says what is wrong with a value, if anything. Raises ValueError for a bad schema."""
    import jsonschema_rs

    validator = jsonschema_rs.validator_for(schema, retriever=_refuse)

    def first_fault(value: Any, may_quote: bool) -> str | None:
        error = next(validator.iter_errors(value), None)
        if error is None:
            return None
        place = spell_location(tuple(error.instance_path)) or "its top level"
        how = f" at {place}: {one_line(error.message)}" if may_quote else ""
        return f"the JSON input breaks the rubric's inputSchema{how}"

    return first_fault


def _refuse(uri: str) -> Any:
    raise ValueError("remote $refs are refused; put the definition under $defs")
