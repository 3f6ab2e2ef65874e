"""The options of every operation that judges cases, named as on the command line, and what each sets up."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verdict.cases.case import Split
from verdict.cases.columns import GivenColumns
from verdict.cases.dataset import Selection
from verdict.cases.reading import FileOptions
from verdict.core.errors import InputError
from verdict.judges.access import Access
from verdict.judges.pool import JudgeFactory, JudgePool
from verdict.project.cases import CaseLoader
from verdict.project.references import Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project
from verdict.runs.executor import Executor
from verdict.runs.reuse import Spending
from verdict.runs.runner import Observer


@dataclass(frozen=True, kw_only=True)
class Options:
    model: str | None = None
    """Re-points every decision judge: `local`, a provider, or `provider:model`."""
    mock: bool = False
    concurrency: int | None = None
    rerun: bool = False
    offline: bool = False
    max_calls: int | None = None
    timeout: float | None = None

    env: str | None = None
    """Reads a bare name as the version that this environment runs."""
    hub: str | None = None
    project: str | None = None
    key: str | None = field(default=None, repr=False)

    split: Split | None = None
    tags: Sequence[str] = ()
    limit: int | None = None

    columns: GivenColumns = field(default_factory=dict)
    """From a part of a case to the field that holds it."""
    records: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for one, other in (("rerun", "offline"), ("mock", "model")):
            if getattr(self, one) and getattr(self, other):
                raise InputError(f"--{one} and --{other} cannot be used together", hint="Keep one.")
        for name, least in (("concurrency", 1), ("limit", 1), ("max_calls", 0)):
            if (value := getattr(self, name)) is not None and not (isinstance(value, int) and value >= least):
                raise InputError(f"`{name}` must be a whole number, at least {least}")

    @property
    def override(self) -> str | None:
        return "mock" if self.mock else self.model

    @property
    def selection(self) -> Selection:
        return Selection(
            self.split, (self.tags,) if isinstance(self.tags, str) else tuple(self.tags), self.limit
        )

    def resolver(self, project: Project, observer: Observer) -> Resolver:
        return Resolver(Remote(project, self.hub, self.project, self.key), self.env, observer.note)

    def loader(self, project: Project, observer: Observer, *, dry_run: bool = False) -> CaseLoader:
        columns = {
            name: path if isinstance(path, str) else tuple(path) for name, path in self.columns.items()
        }
        given = FileOptions(columns, self.sheet, self.encoding, self.records)
        return CaseLoader(project, observer.note, given, self.selection, dry_run)

    def pool(self, project: Project, judges: JudgeFactory) -> JudgePool:
        return JudgePool(Access(project.settings.allowed_hosts, self.concurrency), judges)

    def executor(
        self, project: Project, observer: Observer, judges: JudgeFactory, *, dry_run: bool = False
    ) -> Executor:
        pool = self.pool(project, judges)
        spending = Spending(self.rerun, self.offline, dry_run, self.max_calls)
        return Executor(project.store, pool, spending, observer, project.delete_runs, self.timeout)
