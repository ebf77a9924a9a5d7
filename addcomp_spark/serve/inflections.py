"""The forms that a word has in a run."""

from collections import defaultdict

from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from addcomp_spark.corpus.run_rules import run_rules
from addcomp_spark.counting.reader import Counts
from addcomp_spark.storage.store import RunStore
from addcomp_spark.text.spelling import lemma
from addcomp_spark.text.stems import americanized

_MAX_FORMS = 40


class Inflections:
    """The lexicon's words by lemma and spelling, which is much quicker to search than a dictionary."""

    def __init__(self, store: RunStore) -> None:
        self._language = run_rules(store).rules.language
        self._forms: dict[str, list[str]] = defaultdict(list)
        for word in Counts(store).lexicon.words.to_pylist():
            self._forms[self._key(word)].append(word)

    def of(self, word: str) -> list[str]:
        """The word itself comes first. A plural in -s may be too rare for the lexicon, so it is tried too."""
        base = self._lemma(word)
        plural = [f"{base}s"] if self._lemma(f"{base}s") == base else []
        return list(dict.fromkeys([word, base, *plural, *self._forms.get(self._key(word), [])]))[:_MAX_FORMS]

    def _key(self, word: str) -> str:
        return americanized(self._lemma(word)) if self._language == "en" else self._lemma(word)

    def _lemma(self, word: str) -> str:
        return lemma(word, self._language) if self._language in SUPPORTED_LANGUAGES else word
