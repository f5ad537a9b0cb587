"""What the results of judging have in common."""

from abc import ABC, abstractmethod
from statistics import NormalDist
from typing import Any

from ullgram.evaluate.statistics import CONFIDENCE
from ullgram.tables import Form, Table, filled, format_tables

Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Report(ABC):
    @abstractmethod
    def tables(self) -> list[Table]: ...

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    def as_text(self, form: Form = "text") -> str:
        return format_tables(self.tables(), form)

    def _repr_html_(self) -> str:
        from ullgram.display.pages import notebook_html

        return notebook_html(tables=filled(self.tables()))
