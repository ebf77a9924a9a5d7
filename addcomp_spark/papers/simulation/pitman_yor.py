"""Samplers for the Pitman-Yor process and its hierarchical forms (Definitions 11, 13 and 14).

Words and references are numbered from 0 as they first appear.
"""

from typing import NamedTuple

import numpy as np

from addcomp_spark.jit import kernel


class Parameters(NamedTuple):
    alpha: float
    theta: float


class Draws(NamedTuple):
    words: np.ndarray
    # Whether each draw made a new reference. Those draws alone follow the base process.
    is_new_reference: np.ndarray


def pitman_yor(size: int, process: Parameters, rng: np.random.Generator) -> np.ndarray:
    return _draw(rng.random(size), *process)


def hierarchical(size: int, process: Parameters, base: Parameters, rng: np.random.Generator) -> Draws:
    """The references follow one Pitman-Yor process, and the words that they refer to another."""
    references = pitman_yor(size, process, rng)
    is_new = np.diff(np.maximum.accumulate(references), prepend=-1) > 0
    return Draws(pitman_yor(int(is_new.sum()), base, rng)[references], is_new)


def modified_hierarchical(
    size: int, process: Parameters, base: Parameters, rng: np.random.Generator
) -> Draws:
    return Draws(*_draw_modified(rng.random(size), rng.random(size), *process, *base))


@kernel
def _draw(uniforms: np.ndarray, alpha: float, theta: float) -> np.ndarray:
    """A word's weight C − α is 1 for each of its repeats and 1 − α for itself, so a draw needs no search."""
    words, repeats = np.zeros(len(uniforms), np.int32), np.empty(len(uniforms), np.int32)
    distinct = 1
    for total in range(1, len(words)):
        point, repeated = uniforms[total] * (theta + total), total - distinct
        word = (
            repeats[int(point)] if point < repeated else int(min(distinct, (point - repeated) / (1 - alpha)))
        )
        words[total] = repeats[repeated] = word
        distinct += word == distinct
    return words


@kernel
def _draw_modified(
    for_words: np.ndarray,
    for_references: np.ndarray,
    alpha1: float,
    theta1: float,
    alpha2: float,
    theta2: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw a word by its term of D, and then whether its reference is new. Which is copied never matters."""
    size = len(for_words)
    words, is_new = np.empty(size, np.int32), np.empty(size, np.bool_)
    counts, references = np.zeros(size, np.int32), np.zeros(size, np.int32)
    weights, distinct = np.zeros(2), 0
    for step in range(size):
        point = for_words[step] * (weights[1] + theta2 + alpha2 * distinct)
        if distinct and point < weights[1]:
            word = min(_find(weights, point), distinct - 1)
            is_new[step] = for_references[step] * (theta1 + counts[word]) < theta1 + alpha1 * references[word]
        else:
            word, is_new[step], distinct = distinct, True, distinct + 1
            if 2 * distinct > len(weights):
                weights = _doubled(weights)
        words[step] = word
        counts[word] += 1
        references[word] += is_new[step]
        scale = (references[word] - alpha2) / (theta1 + alpha1 * references[word])
        _set(weights, word, scale * (counts[word] + theta1))
    return words, is_new


# The weights are the second half of an array in which node i holds the sum of nodes 2i and 2i + 1.


@kernel
def _find(tree: np.ndarray, point: float) -> int:
    node = 1
    while 2 * node < len(tree):
        node *= 2
        if point >= tree[node]:
            point -= tree[node]
            node += 1
    return node - len(tree) // 2


@kernel
def _set(tree: np.ndarray, leaf: int, weight: float) -> None:
    node = len(tree) // 2 + leaf
    tree[node] = weight
    while node > 1:
        node //= 2
        tree[node] = tree[2 * node] + tree[2 * node + 1]


@kernel
def _doubled(tree: np.ndarray) -> np.ndarray:
    wider, leaves = np.zeros(2 * len(tree)), len(tree) // 2
    for leaf in range(leaves):
        _set(wider, leaf, tree[leaves + leaf])
    return wider
