"""What a request asks for, checked and within limits. No part of it is ever read as SQL or as a path."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from addcomp_spark.documents.subcorpus import Subcorpus
from addcomp_spark.errors import InputError
from addcomp_spark.exploring.patterns import Pattern
from addcomp_spark.serve.fields import Field
from addcomp_spark.serve.warm import WarmRun

MAX_LENGTH = 200


@dataclass(frozen=True)
class Query:
    run: WarmRun
    parameters: Mapping[str, str]

    def __post_init__(self) -> None:
        if any(len(text) > MAX_LENGTH for pair in self.parameters.items() for text in pair):
            raise InputError(f"That is too long. Give at most {MAX_LENGTH} characters.")

    @property
    def text(self) -> str:
        return self.parameters.get("q", "").strip()

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern.parse(self.run, self.text)

    @cached_property
    def corpus(self) -> Subcorpus:
        """The documents that pass the filter."""
        chosen = self.run.documents.select(self.where())
        if not chosen.any():
            raise InputError("No document passes the filter. Change it, or clear it.")
        return Subcorpus(self.run.documents, chosen)

    def number(self, name: str) -> int | None:
        if (text := self.parameters.get(name)) and not re.fullmatch("[0-9]{1,15}", text):
            raise InputError(f"{name} must be a whole number, not {text!r}.")
        return int(text) if text else None

    def field(self, name: str) -> Field:
        for field in self.run.fields:
            if field.name == name:
                return field
        names = ", ".join(field.name for field in self.run.fields) or "none"
        raise InputError(f"There is no field {name!r}. The documents' fields are: {names}.")

    def where(self, prefix: str = "") -> dict[str, list[Any]] | None:
        """The values that each field may have, from parameters such as is.party and from.year."""
        conditions: dict[str, dict[str, str]] = defaultdict(dict)
        for key, text in self.parameters.items():
            if text and (match := re.fullmatch(rf"{re.escape(prefix)}(is|from|to)\.(.*)", key, re.DOTALL)):
                conditions[match[2]][match[1]] = text
        return {name: self.field(name).values_meeting(own) for name, own in conditions.items()} or None
