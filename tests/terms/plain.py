"""The plain twins of the search for terms, and corpora to try it on."""

import json
from collections import Counter

import numpy as np
from pyspark.sql import functions as F

from addcomp_spark import count_corpus

TOPICS = {
    "tumor necrosis factor": "cell gene protein blood tissue enzyme dose assay",
    "Martin Luther King": "march speech vote crowd church rally leader protest",
    "Bill of Rights": "court law judge appeal clause ruling jury statute",
    "black hole": "star orbit planet galaxy comet light mass radius",
}
IDIOM = "by and large"
LINKS = ["of", "in", "and", "by", "with", "near"]
VERBS = ["shows", "meets", "follows", "needs", "has", "makes", "finds", "keeps"]


def plain_counts(clauses, longest):
    """Of every run of 1 to ``longest`` words within a clause."""
    return Counter(
        " ".join(clause[start : start + length])
        for clause in clauses
        for length in range(1, longest + 1)
        for start in range(len(clause) - length + 1)
    )


def ngram_frame(clauses, min_count, longest):
    """The table ``ngrams``, from a DataFrame whose column ``clause`` holds arrays of words."""
    starts = clauses.select("clause", F.posexplode("clause").alias("start", "word"))
    runs = starts.withColumn("words", F.explode(F.sequence(F.lit(2), F.lit(longest))))
    fits = F.col("start") + F.col("words") <= F.size("clause")
    ngram = F.array_join(F.slice("clause", F.col("start") + 1, F.col("words")), " ")
    counted = runs.where(fits).groupBy(ngram.alias("ngram"), "words").count()
    return counted.where(F.col("count") >= min_count)


def prose(documents=120, seed=0):
    """Documents of raw sentences. Each keeps to a topic and its term, and the idiom is in all of them."""
    rng = np.random.default_rng(seed)

    def thing(term):
        noun = term if rng.random() < 0.1 else rng.choice(TOPICS[term].split())
        return f"{rng.choice(['the', 'a', 'this'])} {noun}"

    def sentence(term):
        words = f"{thing(term)} {rng.choice(VERBS)} {thing(term)} {rng.choice(LINKS)} {thing(term)}"
        aside = f", {IDIOM}" if rng.random() < 0.05 else ""
        return f"{words[0].upper()}{words[1:]}{aside}."

    terms = list(TOPICS)
    written = [[sentence(terms[number % len(terms)]) for _ in range(10)] for number in range(documents)]
    return [*written, ["The star meets a white dwarf near the comet."]]


def counted(folder, documents, **options):
    """The path of a run of these documents, which are lists of sentences."""
    folder.mkdir(exist_ok=True)
    texts, corpus = ["\n".join(document) for document in documents], folder / "corpus"
    records = (json.dumps({"text": text}) for text in texts)
    corpus.write_text("\n\n".join(texts if options.get("format") == "tokens" else records))
    defaults = {"min_count": 20, "kinds": "word,unordered"}
    count_corpus(corpus, folder / "run", **defaults | options)
    return folder / "run"
