"""Running experiments as one study and one class of pupils, and reading off their findings."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from egg_numerals.errors import RunError
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.measures import topsims
from egg_numerals.reproduction.procedures import (
    CHAIN,
    CONTROL,
    Chains,
    Emergent,
    Flags,
    Play,
    Procedure,
    Teaching,
)
from egg_numerals.results import Record, RunFolder, as_plain, flatten
from egg_numerals.studies.grids import Cell
from egg_numerals.studies.learnability import Pupil, enrol, teach_all
from egg_numerals.studies.runner import run_study

_FINAL = """
    steps train_acc test_acc test_acc_all test_token_acc n_scored.test distinct_messages
""".split()  # noqa: SIM905
_BY_GENERATION = ("generation", "steps", "train_acc", "topsim_bands.", "callbacks.")
_ACCURACIES = [f"{part}_{name}" for part in ("train", "held_out") for name in ("acc", "token_acc")]
_MAX_KEPT_MESSAGES = 100


class Trial(NamedTuple):
    """An experiment under one preset."""

    experiment: Any
    preset: str
    flags: Flags
    seeds: list[int]
    origin: Record

    def key(self, name: str, seed: int) -> tuple:
        return self.experiment.name, self.preset, name, seed

    def cell(self, name: str, game: str, flags: Flags) -> Cell:
        labels = {"experiment": self.experiment.name, "preset": self.preset, "cell": name}
        return Cell(game, {**self.flags, **flags}, labels, self.seeds)


@dataclass
class Lab:
    """Fills an archive. `command` is stored with the findings, as what made them."""

    archive: Archive
    command: str
    workers: int | None = None
    say: Callable[[str], None] = lambda _: None
    no_cuda: bool = False
    _runs: dict[tuple, Any] = field(default_factory=dict)
    _pupils: dict[tuple, Pupil] = field(default_factory=dict)

    def run(
        self,
        experiments: Iterable[Procedure],
        presets: Collection[str],
        only_seeds: Collection[int] = (),
    ) -> None:
        """Run these, and the games whose languages they teach, and keep the findings."""
        plans = (
            (experiment, preset, *experiment.plan(preset, self.archive.is_quick))
            for experiment in _with_sources(experiments)
            for preset in presets
        )
        trials = [
            Trial(own, preset, flags, seeds, self.archive.begin(own, preset, self.command))
            for own, preset, flags, planned in plans
            if (seeds := [seed for seed in planned if seed in only_seeds or not only_seeds])
        ]
        plays, chains, lessons = (
            [trial for trial in trials if isinstance(trial.experiment, kind)]
            for kind in (Play, Chains, Teaching)
        )
        self._play(
            trial.cell(*cell)
            for trial in plays + chains
            for cell in trial.experiment.cells(trial.preset)
        )
        for trial in plays:
            self._keep(trial, trial.experiment.settings, self._game_record)
        controlled = [trial for trial in chains if trial.preset in trial.experiment.controlled]
        self._play(self._control(own, seed) for own in controlled for seed in own.seeds)
        for trial in chains:
            cells = (CHAIN, CONTROL) if trial in controlled else (CHAIN,)
            self._keep(trial, cells, self._game_record)
        self._teach(lessons)
        for trial in lessons:
            self._keep(trial, trial.experiment.languages, self._pupil_record)

    def _play(self, cells: Iterable[Cell]) -> None:
        cells = [replace(cell, flags={**cell.flags, "no_cuda": self.no_cuda}) for cell in cells]
        if not cells:
            return
        study = run_study(cells, self.archive.work, workers=self.workers, say=self.say)
        if failed := study.failed:
            raise RunError(
                f"{len(failed)} of {len(study.runs)} runs failed, and the others are kept; "
                f"{failed[0].name}: {failed[0].error}"
            )
        for run in study.runs:
            names = [run.labels[name] for name in ("experiment", "preset", "cell")]
            self._runs[(*names, run.seed)] = run.folder

    def _control(self, trial: Trial, seed: int) -> Cell:
        """Each seed is a cell of its own, since it names the folder of its own chain."""
        chain = self._runs[trial.key(CHAIN, seed)]
        cell = trial.cell(CONTROL, trial.experiment.game, {"control_of": str(chain.path.resolve())})
        return replace(cell, labels={**cell.labels, "chain": seed}, seeds=[seed])

    def _teach(self, lessons: Sequence[Trial]) -> None:
        self._pupils = {
            trial.key(name, seed): self._enrol(trial, name, seed)
            for trial in lessons
            for name in trial.experiment.languages
            for seed in trial.seeds
        }
        if pupils := list(self._pupils.values()):
            self.say(f"{len(pupils):,} pupils in {self.archive.work}")
            teach_all(pupils, self.workers)

    def _enrol(self, trial: Trial, name: str, seed: int) -> Pupil:
        language = trial.experiment.languages[name]
        if isinstance(language, Emergent):
            run = self._runs[language.source.name, trial.preset, language.setting, seed]
            language = str(run.path)
        given = {**trial.flags, "random_seed": seed, "no_cuda": self.no_cuda}
        return enrol([language], [trial.experiment.learner], 1, self.archive.work, given)[0]

    def _keep(self, trial: Trial, cells: Iterable[str], read: Callable[..., Record]) -> None:
        seeds = trial.seeds
        records = {name: [read(trial, name, seed) for seed in seeds] for name in cells}
        findings = Findings(
            dict(trial.flags),
            seeds,
            records,
            self.archive.is_quick,
            trial.origin,
            cell_flags=trial.experiment.cell_flags(trial.preset, self.archive.is_quick),
        )
        self.archive.keep(trial.experiment, trial.preset, findings)

    def _pupil_record(self, trial: Trial, name: str, seed: int) -> Record:
        curve = self._pupils[trial.key(name, seed)].curve()
        return {"curve": _columns(curve, ["steps", "train_loss", *_ACCURACIES])}

    def _game_record(self, trial: Trial, name: str, seed: int) -> Record:
        run = self._runs[trial.key(name, seed)]
        summary, records = flatten(run.summary()), run.records()
        if "n_generations" in trial.flags:
            curve = _columns([r for r in records if r["mode"] == "language"], _BY_GENERATION)
            curve |= _pearson_topsims(run, curve["generation"])
        else:
            curve = _columns([r for r in records if r["mode"] == "validation"], ("steps", "acc"))
        final = {name: _short(summary[name]) for name in _FINAL if name in summary}
        record = {"engine": summary["engine"], "final": final, "curve": curve}
        if MeaningSpace(trial.flags["n_kinds"], trial.flags["max_count"]).size < _MAX_KEPT_MESSAGES:
            record["messages"] = [list(map(int, text.split())) for text in run.language().spelled()]
        return record


def _with_sources(experiments: Iterable[Procedure]) -> Iterator[Procedure]:
    needed = dict.fromkeys(experiments)
    for teaching in [experiment for experiment in needed if isinstance(experiment, Teaching)]:
        emergent = [name for name in teaching.languages.values() if isinstance(name, Emergent)]
        needed |= dict.fromkeys(language.source for language in emergent)
    return iter(needed)


def _pearson_topsims(run: RunFolder, generations: Sequence[int]) -> Record:
    """A run records Spearman's rho, and the thesis follows Pearson's r."""
    scores = topsims([run.language(generation) for generation in generations])
    names = "hamming+edit", "euclidean+edit"
    return {f"pearson.{name}": [*map(_short, scores[name].tolist())] for name in names}


def _columns(records: Sequence[Record], figures: Sequence[str]) -> Record:
    """Map each of `figures` to its values. One that ends in a dot stands for all under it."""
    rows = [flatten(record) for record in records]
    names = [name for name in rows[0] if name in figures or f"{name.split('.')[0]}." in figures]
    return {name: [_short(row[name]) for row in rows] for name in names}


def _short(value: Any) -> Any:
    return as_plain(float(f"{value:.4g}")) if isinstance(value, float) else value
