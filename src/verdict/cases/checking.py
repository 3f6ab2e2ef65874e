"""Cases against the rubrics that will judge them, before any judge is paid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from verdict.cases.case import Case
from verdict.cases.input_names import InputNames
from verdict.cases.inputs import JsonInput, selectable_names
from verdict.cases.paths import field_key
from verdict.core.errors import InputError, suggest
from verdict.core.text import count, quoted
from verdict.rubrics.input_schema import input_validator
from verdict.rubrics.measures import Measure, fold
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Value
from verdict.rubrics.schema import OVERALL


class CaseChecker:
    def __init__(
        self,
        plans: Sequence[Plan],
        *,
        labels_are_answers: bool = False,
        allows_any_label: bool = False,
        named_by: Sequence[Plan] = (),
        is_subject: bool = False,
    ) -> None:
        """With `labels_are_answers`, as in a challenge, expected values need not lie on any scale.

        The cases must have the inputs that the plans in `named_by` name. One subject only draws a warning.
        """
        self.measures: dict[str, list[Measure]] = {}
        for item in (item for plan in plans for item in plan.items):
            self.measures.setdefault(item.id, []).append(item.measure)
        self._spellings = {name.casefold(): name for name in self.measures}
        self._validators = [input_validator(schema) for plan in plans if (schema := plan.rubric.input_schema)]
        self._allows_any_label = labels_are_answers or allows_any_label
        self._readable: set[tuple[str, Value]] = set()
        self._unmatched: Counter[str] = Counter()
        self.is_for_agent = labels_are_answers
        """Whether the inputs go to an agent, which must get no field that the user did not name."""
        named = [name for plan in plans for each in plan.rubric.criteria for name in each.inputs]
        self.input_fields = {} if self.is_for_agent else {field_key(name): name for name in named}
        """The names under the criteria's `inputs`: a field with one of them is that input."""
        self._shows_all = self.is_for_agent or any(
            plan.rubric.checks or not all(each.inputs for each in plan.rubric.criteria) for plan in plans
        )
        self._placeholders = _placeholders(named_by)
        self._shown_labels: set[str] = set()
        self.labelled: set[str] = set()
        self.names = InputNames(
            [plan.rubric for plan in named_by], are_evaluators=labels_are_answers, only_warns=is_subject
        )
        self.is_private: Callable[[Case], bool] | None = None
        """Marks cases that their own file does not."""

    def is_seen(self, label: str) -> bool:
        """Whether any judge gets an input with this label."""
        return self._shows_all or field_key(label) in self.input_fields

    def faults(self, case: Case) -> list[str]:
        """What is wrong with the case. Its labels' keys are respelt as the criteria's ids."""
        faults = []
        if self.is_private:
            case.private |= self.is_private(case)
        if case.passed is not None:
            self.labelled.add(OVERALL)
        if not self._readable.issuperset(case.expected.items()):
            respelt = {
                self._spellings.get(key.strip().casefold(), key): v for key, v in case.expected.items()
            }
            if len(respelt) < len(case.expected):
                faults.append("one criterion is labelled twice, in different letter case; keep one")
            case.expected = respelt
            faults += self._label_faults(case)
        if self._shows_all and isinstance(content := case.inputs[0].content, dict):
            self._shown_labels |= content.keys() & self.measures.keys() - self.input_fields.keys()
        if self._placeholders:
            self._require_no_placeholder(case)
        faults += self.names.faults(case)
        for validate in self._validators:
            found = (
                validate(each.data, not case.private) for each in case.inputs if isinstance(each, JsonInput)
            )
            faults += filter(None, found)
        return faults

    def _label_faults(self, case: Case) -> Iterator[str]:
        for name, label in case.expected.items():
            measures = self.measures.get(name)
            if measures is None:
                self._unmatched[name] += 1
            elif self._allows_any_label or any(measure.label(label) is not None for measure in measures):
                self._readable.add((name, label))
                self.labelled.add(name)
            else:
                known = [option for measure in measures for option in measure.labels]
                named = "its label" if case.private else f"the label {quoted(label)}"
                yield f"{named} is no answer to `{name}`. {suggest(fold(label), known)}"

    def disagree(self, first: dict[str, Value], second: dict[str, Value]) -> bool:
        return any(
            measure.label(first[name]) != measure.label(second[name])
            for name in first.keys() & second.keys()
            for measure in self.measures.get(name, ())
        )

    def warnings(self) -> list[str]:
        if self._allows_any_label:
            return []
        return [
            f"{count(cases, 'label')} under {quoted(name)} match no criterion and are ignored. "
            + suggest(name, self.measures)
            for name, cases in self._unmatched.most_common(10)
        ] + [
            f"The input has a key `{name}`, which the judge reads. If it is that criterion's label, "
            f"add --column {name}=input.{name}."
            for name in sorted(self._shown_labels)
        ]

    def _require_no_placeholder(self, case: Case) -> None:
        fields = [
            "input",
            *(case.extra or ()),
            *(name for each in case.inputs for name in selectable_names(each)),
        ]
        for key in self._placeholders.keys() & map(field_key, fields):
            criterion, name = self._placeholders[key]
            raise InputError(
                f"`{criterion}` has {{{{{name}}}}} in its wording, which is not filled in: the judge would read the braces",
                hint=f"Take it out. The judge gets the case beside the question; to choose what of it, write `inputs: [{name}]`.",
            )


def _placeholders(plans: Sequence[Plan]) -> dict[str, tuple[str, str]]:
    """By a field's key: the criterion that has `{{field}}` in its wording, and the field as it is spelt there."""
    questions = (slot.question for plan in plans for slot in plan.slots)
    return {
        field_key(name): (question.id, name)
        for question in questions
        for text in (question.text, *(option.text for option in question.options))
        for name in re.findall(r"\{\{ ?([\w-]+) ?\}\}", text)
    }
