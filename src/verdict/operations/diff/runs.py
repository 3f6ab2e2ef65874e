"""Comparing two runs that are already made, and the lock's say in what a gate lets through."""

from contextlib import suppress

from verdict.comparison.acceptance import Acceptance, accepting, excuse
from verdict.comparison.compare import Side, compare
from verdict.comparison.decision import decide
from verdict.comparison.details import Review
from verdict.comparison.diff import Diff
from verdict.comparison.discounting import discount_noise
from verdict.comparison.gate import require_pairs
from verdict.comparison.sequential import keep_valid_figures
from verdict.comparison.skills import compare_skills
from verdict.core.errors import InputError, NotFound
from verdict.judges.local import LocalJudge
from verdict.operations.diff.attribution import attribute
from verdict.project.settings import Project
from verdict.rubrics.judges import DecisionJudge
from verdict.rubrics.plan import Plan
from verdict.runs.results import Results, challenge_of, skill_of
from verdict.runs.store import Store
from verdict.runs.stored_runs import StoredRun
from verdict.skills.bundle import is_in_evals
from verdict.skills.versions import skill_changes


def compare_runs(base: Results, head: Results) -> Review:
    """With nothing accepted yet."""
    store, sides = head.store, [Side(each.dated().run, each.plan, each) for each in (base, head)]
    if bool(base.run.challenge_id) != bool(head.run.challenge_id):
        raise InputError("A rubric's run cannot be compared with a skill's")
    if base.run.challenge_id != head.run.challenge_id:
        raise InputError(
            "The two runs are on different challenges, so no decision follows",
            hint="Diff the two skills on one.",
        )
    if head.run.challenge_id:
        diff = _decided(store, sides[0], sides[1])
    else:
        diff = compare(
            sides[0], sides[1], same_answers=lambda: store.runs.same_answers(base.stored, head.stored)
        )
        diff.notes += _unread_edits(base.plan, head.plan)
        if base.run.watched or head.run.watched:
            if (base.run.watched, base.run.created_at) != (head.run.watched, head.run.created_at):
                raise InputError(
                    "A run that was stopped early is compared only with its partner",
                    hint="Compare the rubrics again.",
                )
            keep_valid_figures(diff, base.plan, head.run.watched or (), head.stored.dataset.size)
        elif {"wording", "policy"} <= set(diff.differences):
            attribute(diff, base, head)
    diff.answers_from = min(
        (at for each in (base, head) for at in each.run.answer_times.values()), default=None
    )
    return Review(diff, (base.plan, head.plan), lambda side, position: (base, head)[side].at(position))


def _decided(store: Store, base: Side, head: Side) -> Diff:
    challenge, skills = challenge_of(store, head.run), [skill_of(store, side.run) for side in (base, head)]
    diff, evidence = compare_skills(base, head, skill_changes(*skills), challenge.conditions.repeats)
    if skills[0] and diff.cases and any(is_in_evals(change.path) for change in diff.changes):
        diff.notes.append(
            "The head also edits its evals/, so it may be judged on other cases than the base was written for."
        )
    analysis = evidence.analysis()
    discount_noise(diff, analysis, head.plan)
    diff.decision = decide(evidence, challenge.policy, analysis)
    return diff


def partner_of(store: Store, head: StoredRun) -> StoredRun:
    """What a run is best compared with: its diff's base, else the last other version on its cases, else itself."""
    with suppress(NotFound):
        if base_id := store.answers.recall(f"base of {head.run.run_id}"):
            return store.runs.get(base_id)
    earlier = [each for each in store.runs.before(head, 50) if each.run.complete]
    same_cases = [each for each in earlier if each.dataset.inputs_digest == head.dataset.inputs_digest]
    other_versions = [each for each in same_cases if each.run.version_id != head.run.version_id]
    return next(iter(other_versions + same_cases), head)


def apply_acceptance(project: Project, review: Review) -> Review:
    diff = review.diff
    if acceptance := project.lock.read().acceptance(diff.base.version_id, diff.head.version_id):
        excuse(review, acceptance)
    return review


def accept(project: Project, review: Review) -> Acceptance:
    """Record in the lock what would stop a gate, so that the gate lets exactly that through."""
    diff = review.diff
    if diff.mock:
        raise InputError(
            "A mock run's regressions are made up, and are never locked", hint="Leave out --mock."
        )
    require_pairs(diff)
    with project.lock.editing() as lock:
        earlier = lock.acceptance(diff.base.version_id, diff.head.version_id)
        accepted = accepting(review, earlier)
        lock.accepted = [each for each in lock.accepted if each is not earlier] + [accepted] * bool(accepted)
    return accepted


def _unread_edits(base: Plan, head: Plan) -> list[str]:
    before = {slot.question.id: slot.question for slot in base.slots}
    unread = {
        slot.question.id: None
        for slot in head.slots
        if isinstance(slot.judge, DecisionJudge)
        and slot.judge.provider == "local"
        and (old := before.get(slot.question.id, slot.question)) != slot.question
        and (reads := LocalJudge(slot.judge).reads)(old) == reads(slot.question)
    }
    if not unread:
        return []
    return [
        f"The edit to {', '.join(unread)} touches only text that the local judge does not read: "
        "it compares a case with the options' names and descriptions. Another judge may answer differently."
    ]
