"""What a user searches for: a word, a phrase, or a pattern such as `give * up` (docs/exploring.md)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

from addcomp_spark.corpus.blocks import TokenBlock
from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.documents.matcher import ANY_WORD, MAX_LOOKED_UP, Matcher, Matches
from addcomp_spark.errors import InputError
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.rules import Rules
from addcomp_spark.text.spelling import lemma

MAX_GAP = 3  # words that ** stands for
MAX_WILDCARDS = 8

_PIECE = re.compile(r"\(([^()]*\|[^()]*)\)|\S+")
_INFLECTED = re.compile(r"\[(\w[^\[\]]*)\]")
_ALTERNATIVES = re.compile(r"[^|]+(\|[^|]+)+")
# The name of a wildcard starts with white space, which no word holds.
_ANY_WORD = f"\n{ANY_WORD}"

Phrase = tuple[str, ...]


class Pattern(Matcher):
    """All the phrases that a text stands for count as one, phrase 0. It crosses punctuation if it has any."""

    def __init__(self, text: str, phrases: Sequence[str], crosses_breaks: bool = False) -> None:
        slots = {slot for phrase in phrases for slot in phrase.split(" ")}
        wildcards = {slot: slot[1:] for slot in sorted(slots) if slot.startswith("\n")}
        if len(wildcards) > MAX_WILDCARDS:
            raise InputError(f"{text!r} has more than {MAX_WILDCARDS} wildcards. Search for it in parts.")
        super().__init__(phrases, wildcards=wildcards, crosses_breaks=crosses_breaks)
        # The words of a plain word or phrase.
        self.words = None if wildcards or len(phrases) > 1 else phrases[0].split(" ")
        self.text = " ".join(self.words or text.split())

    @staticmethod
    def parse(store: RunStore, text: str) -> Pattern:
        """By the run's token rules."""
        parser = _Parser(run_rules(store).rules, text)
        phrases = parser.phrases(text)
        if phrases == [()]:
            raise InputError(f"{text!r} holds no word. Give a word or a phrase.")
        if any(set(phrase) <= {_ANY_WORD} for phrase in phrases):
            raise InputError(
                f"{text!r} would match everywhere. Give a word, or part of one, beside the gaps."
            )
        return Pattern(text, [" ".join(phrase) for phrase in phrases], parser.has_break)

    def find(self, block: TokenBlock) -> Matches:
        """Of matches that start or end together, only the shortest counts."""
        matches = super().find(block)
        if len(self.phrases) > 1:  # They come shortest first.
            matches = matches.take(np.sort(np.unique(matches.starts, return_index=True)[1]))
            matches = matches.take(np.unique(matches.stops, return_index=True)[1])
        return matches._replace(phrases=np.zeros_like(matches.phrases))


class _Parser:
    def __init__(self, rules: Rules, text: str) -> None:
        self.rules, self.text = rules, text
        self.has_break = False

    def phrases(self, text: str) -> list[Phrase]:
        """Ordinary words go through the token rules together, so that the breaks between them show."""
        choices: list[list[Phrase]] = []
        plain: list[str] = []
        for piece in _PIECE.finditer(text):
            if options := self._options(piece[0], piece[1]):
                choices += [self._plain(plain)], options
                plain = []
            else:
                plain.append(piece[0].replace("\\*", "*").replace("\\|", "|").replace("\\[", "["))
        choices.append([self._plain(plain)])
        if prod(map(len, choices)) > MAX_LOOKED_UP:
            raise InputError(
                f"{self.text!r} has more than {MAX_LOOKED_UP} combinations. Search for it in parts."
            )
        return list(dict.fromkeys(sum(chosen, ()) for chosen in product(*choices)))

    def _options(self, piece: str, group: str | None) -> list[Phrase]:
        """Empty for a piece of ordinary text."""
        if re.search(r"\\[*|\[]", piece):
            return []
        if group is not None or _ALTERNATIVES.fullmatch(piece):
            return [phrase for option in (group or piece).split("|") for phrase in self.phrases(option)]
        if piece == "**":
            return [(_ANY_WORD,) * length for length in range(MAX_GAP + 1)]
        if "*" in piece:
            spell = replace(self.rules, lemmatize=None).word
            parts = [part and _escaped(spell(part)) for part in re.split(r"\*+", piece)]
            return [("\n" + ".*".join(parts),)]
        if (inflected := _INFLECTED.fullmatch(piece)) and not self.rules.lemmatize:
            forms = _inflections(self.rules.word(inflected[1]), self.rules.language)
            return [(f"\n(?i:{'|'.join(map(_escaped, forms))})",)]
        return [self._plain([inflected[1]])] if inflected else []

    def _plain(self, pieces: list[str]) -> Phrase:
        tokens = self.rules.tokens(" ".join(pieces))
        self.has_break |= any(after_break for *_, after_break in tokens)
        return tuple(word for word, *_ in tokens)


def _inflections(word: str, language: str) -> list[str]:
    """The word's own forms if it is a dictionary form that has any, and else those of its dictionary form."""
    from simplemma.strategies.dictionaries import dictionary_factory

    if language not in dictionary_factory.SUPPORTED_LANGUAGES:
        raise InputError(f"There is no dictionary of inflections for {language!r}. Try {word}* in its place.")
    lemmas = dictionary_factory.DefaultDictionaryFactory().get_dictionary(language)
    forms: dict[str, set[str]] = {word.lower(): set(), lemma(word, language).lower(): set()}
    for form, its_lemma in lemmas.items():
        if its_lemma.lower() in forms:
            forms[its_lemma.lower()] |= {form.lower(), its_lemma.lower()}
    return sorted({word.lower()} | next((found for found in forms.values() if len(found) > 1), set()))


def _escaped(text: str) -> str:
    """As a regular expression with no space in it, since spaces separate slots."""
    return "".join(letter if letter.isalnum() else f"\\x{{{ord(letter):x}}}" for letter in text)
