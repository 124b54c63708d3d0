"""Languages against the least communicative cost that their number of words allows."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from egg_numerals import metrics
from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.reports.charts import Chart, Series
from egg_numerals.reports.page import Section

_NOTE = (
    "A word is a distinct message, and the cost is what an ideal listener still does not know of "
    "the set after hearing it. No language lies below the line."
)
_MOST_NAMED = 8


class Frontiers:
    """Gathers languages, one at a time, under the frontier of the meanings that each covers."""

    def __init__(self, prior: str) -> None:
        self._prior = prior
        self._lines: dict[int, tuple[list[int], list[float]]] = {}
        self._costs: dict[int, dict[str, list[metrics.Cost]]] = defaultdict(dict)

    def add(self, name: str, language: Language) -> None:
        """Add a language of counts. Those of one name share a colour."""
        cost = metrics.cost_of(language, self._prior)
        firsts = np.unique(row_ids(language.meanings), return_index=True)[1]
        space = hash(language.meanings[firsts].astype(np.int64).tobytes())
        if space not in self._lines:
            self._lines[space] = metrics.frontier(language, self._prior)
        self._costs[space].setdefault(name, []).append(cost)

    @property
    def has_costs(self) -> bool:
        """Whether any language is ambiguous. If none is, all stand on the same point."""
        groups = (costs for named in self._costs.values() for costs in named.values())
        return any(cost.communicative_cost > 0 for costs in groups for cost in costs)

    def charts(self) -> list[Chart]:
        return [self._chart(*line, self._costs[space]) for space, line in self._lines.items()]

    def section(self) -> Section:
        return Section("Communicative cost", {"frontier": self.charts()}, [_NOTE])

    def _chart(
        self, sizes: list[int], least: list[float], named: Mapping[str, list[metrics.Cost]]
    ) -> Chart:
        if len(named) > _MOST_NAMED:
            named = {"languages": [cost for costs in named.values() for cost in costs]}
        points = [
            Series(
                name, [c.n_words for c in own], [c.communicative_cost for c in own], style="points"
            )
            for name, own in named.items()
        ]
        line = Series("least possible", sizes, least, colour="#909090")
        title = f"{sizes[-1]:,} meanings, {self._prior.replace('_', '-')} need"
        return Chart([*points, line], "words", "communicative cost (bits)", title, log_x=True)
