"""The one spelling of a rubric that its version id is made from."""

from functools import cache
from typing import Any, NamedTuple, cast

import msgspec
import msgspec.inspect as mi
from msgspec.structs import replace

from verdict.core.document import type_info
from verdict.core.text import spell
from verdict.rubrics.measures import measure_of
from verdict.rubrics.parts import Part
from verdict.rubrics.schema import DEFAULT_THRESHOLD, Criterion, OrdinalScale, Rubric, Scale


class Field(NamedTuple):
    name: str
    key: str
    default: Any
    part: Part | None


@cache
def fields_of(section: type[msgspec.Struct]) -> list[Field]:
    return [
        Field(
            field.name,
            field.encode_name,
            field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory(),
            (field.type.extra or {}).get("part") if isinstance(field.type, mi.Metadata) else None,
        )
        for field in cast(mi.StructType, type_info(section)).fields
    ]


def plain(value: Any) -> Any:
    """JSON values, without the fields that equal their defaults."""
    if isinstance(value, msgspec.Struct):
        return fields_in(value)
    if isinstance(value, dict):
        return {key: plain(child) for key, child in value.items()}
    if isinstance(value, tuple | list):
        return [plain(child) for child in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def fields_in(section: msgspec.Struct, *parts: Part) -> dict[str, Any]:
    """The fields of these parts, or of all, that differ from their defaults."""
    tag = section.__struct_config__.tag
    return ({"type": tag} if tag else {}) | {
        field.key: plain(getattr(section, field.name))
        for field in fields_of(type(section))
        if getattr(section, field.name) not in (field.default, msgspec.UNSET)
        and (not parts or field.part in parts)
    }


def normalized(rubric: Rubric) -> Rubric:
    """The same rubric without any value that it would inherit anyway."""
    policy = rubric.aggregation
    rubric = replace(
        rubric,
        scale=_normal_scale(rubric.scale),
        checks_judge=_unless(rubric.checks_judge, rubric.default_judge),
        aggregation=replace(policy, normalize=(0.0, 100.0)) if policy.normalize is True else policy,
    )
    return replace(rubric, criteria=tuple(_normal_criterion(each, rubric) for each in rubric.criteria))


def _normal_criterion(criterion: Criterion, rubric: Rubric) -> Criterion:
    judge = criterion.judge
    anchors = criterion.anchors
    if anchors:
        measure = measure_of(criterion, rubric.scale_of(criterion))
        values = {measure.label(key): text for key, text in anchors.items()}
        anchors = {
            measure.show(value) if isinstance(value, bool) else spell(value): text
            for value, text in values.items()
        }
    return replace(
        criterion,
        name=_unless(criterion.name, criterion.id),
        scale=_unless(criterion.scale and _normal_scale(criterion.scale), rubric.scale),
        anchors=anchors,
        threshold=_unless(criterion.threshold, DEFAULT_THRESHOLD),
        rater=_unless(criterion.rater, rubric.aggregation.rater),
        judge=_unless(
            judge[0] if isinstance(judge, tuple) and len(judge) == 1 else judge, rubric.default_judge
        ),
    )


def _normal_scale(scale: Scale) -> Scale:
    if isinstance(scale, OrdinalScale) and scale.values == OrdinalScale(scale.labels).points:
        return OrdinalScale(scale.labels)
    return scale


def _unless(value: Any, inherited: object) -> Any:
    return None if value == inherited else value
