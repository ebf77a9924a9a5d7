import pytest

from addcomp_spark import InputError
from addcomp_spark.corpus.decoding import read_text
from addcomp_spark.evaluation.datasets import parse_dataset

PAIRS = [("null", "nan"), ("#tag", "1990"), ("=1+1", "a_b"), ("cat", "dog")]
RATINGS = [10.0, 9.5, 2.25, -1.0]
QUESTIONS = [("man", "king", "woman", "queen"), ("good", "better", "bad", "worse")]


def parse(text):
    return parse_dataset(text, "set", "set")


def lines(form, mark="."):
    ratings = (f"{rating:g}".replace(".", mark) for rating in RATINGS)
    return "".join(
        form.format(*pair, rating, n=n) + "\n"
        for n, (pair, rating) in enumerate(zip(PAIRS, ratings, strict=True))
    )


@pytest.mark.parametrize(
    "text",
    [
        *(lines(mark.join(["{}"] * 3)) for mark in (" ", "   ", "\u00a0", "\t", ",", ", ", ";", "|")),
        "Word 1\tWord 2\tHuman (mean)\n" + lines("{}\t{}\t{}"),
        "Word 1,Word 2,Human (mean),1,2\n" + lines("{},{},{},4,5"),
        "left right gold\n" + lines("{} {} {}", ","),
        "sep=;\nMy ratings;;\n;;\nw1;w2;sim;\n" + lines("{};{};{};\n;;", ","),
        "# Two comments, with commas\n#word1 word2 score\n" + lines("{} {} {}"),
        '"word1","word2","score"\n' + lines('"{}","{}","{}"', ","),
        ",first,second,value\n" + lines("{n},{},{},{}"),
        lines("{n},{},{},{}"),
        "score,word2,word1\n" + lines("{2},{1},{0}"),
        "Word 1 Word 2 Human (mean)\n" + lines("{} {} {}"),
        "```\n" + lines("{},{},{}") + "```\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\tSD(SimLex)\n" + lines("{}\t{}\tN\t{}\t4.1\t0.4"),
        "word1,word2,score,note\n" + lines("{},{},{},") + "no,rating,NA,asked\n",
    ],
)
def test_rated_pairs_are_read_however_they_are_saved(text):
    dataset = parse(text)
    assert (dataset.items, dataset.ratings.tolist()) == (PAIRS, RATINGS)


@pytest.mark.parametrize("mark", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("header", ["", "a b c d\n", "word1 word2 word3 target\n"])
def test_analogies_are_read_with_their_sections(mark, header):
    first, second = (mark.join(question) for question in QUESTIONS)
    dataset = parse(f"{header.replace(' ', mark)}: people\n{first}\n: grammar\n{second}")
    assert (dataset.task, dataset.items, dataset.sections) == ("analogy", QUESTIONS, ["people", "grammar"])


def test_a_column_may_name_the_sections():
    rows = "".join(f"{n},kind{n},{','.join(question)}\n" for n, question in enumerate(QUESTIONS))
    dataset = parse("row_id,category,word_one,word_two,word_three,word_four\n" + rows)
    assert (dataset.items, dataset.sections) == (QUESTIONS, ["kind0", "kind1"])


@pytest.mark.parametrize("header", ["", "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating\n"])
def test_verb_object_phrases_are_swapped_and_raters_share_an_item(header):
    dataset = parse(
        f"{header}p1 verbobjects 2 war fight battle win 5\np1 compoundnouns 0 tax rate oil price 3\n"
        "p2 verbobjects 2 war fight battle win 7\n"
    )
    assert dataset.items == [("fight war", "win battle"), ("tax rate", "oil price")]
    assert (dataset.sections, dataset.rated.tolist()) == (["verb-object", "compound noun"], [0, 1, 0])


@pytest.mark.parametrize(
    ("text", "item", "rating"),
    [
        (
            "participant verb noun landmark input hilo\np1 rise price increase 7 high",
            ("price rise", "price increase"),
            7,
        ),
        (
            "participant verb subject object landmark input hilo\np1 draw child picture depict 6 HIGH",
            ("child draw picture", "child depict picture"),
            6,
        ),
        ("phrase\tword\tsimilar\nsudden rush\tspate\t1", ("sudden rush", "spate"), 1),
        ("old\tnew\t5.5\t7\t4\t6\t5\nbig\thuge\t8\t8\t8\t8", ("old", "new"), 5.5),
        ('"Well, yes.","He said ""no"".",2.5', ("Well, yes.", 'He said "no".'), 2.5),
        ("left,right,class,score\ncat,dog,high,3", ("cat", "dog"), 3),
    ],
)
def test_published_layouts(text, item, rating):
    dataset = parse(text)
    assert (dataset.items[0], dataset.ratings[0]) == (item, rating)


def test_turneys_questions_lose_the_phrases_own_words():
    assert parse("hot dog | frank | hot | dog | w | x | y | z").items == [("hot dog", "frank", *"wxyz")]


@pytest.mark.parametrize(
    "text",
    [
        "hot dog\t1\nred door\t4\n",
        "phrase,frequency,compositionality\nhot dog,70,1\nred door,9,3\nred door,9,5\n",
        "phrase,compositionality\nhot dog,1\nred door,4\n,5\n",
        "phrase,class,score\nhot dog,AN,1\nred door,AN,4\n",
        "modifier\thead\tscore\nhot\tdog\t1\nred\tdoor\t4\n",
        "idiom,idiomaticity\nhot dog,-1\nred door,-4\n",
        "#word\tWord1_mean Word1_std Cpd_mean\nhot-n dog-n\t2 0.5 1\nred-j door-n\t5 0.1 4\n",
    ],
)
def test_ratings_of_compositionality_are_read_from_several_layouts(text):
    dataset = parse(text)
    assert (dataset.items, dataset.ratings.tolist()) == ([("hot dog",), ("red door",)], [1, 4])


def test_a_phrase_and_its_paraphrase_are_a_pair():
    assert parse("phrase,paraphrase,score\nhot dog,sausage,4\n").items == [("hot dog", "sausage")]


def test_part_of_speech_tags_go_if_every_word_has_one():
    assert parse("sun-n red-j 5\nrun-v cat-n 2").items == [("sun", "red"), ("run", "cat")]
    assert parse("plan-a red 5\nrun cat 2").items[0] == ("plan-a", "red")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("one two\nthree four\n", "not a data set"),
        ("a b 1\nc d 2\ne f high\ng h 3\n", "line 3: 'high' is not a number"),
        ("a b 1\nc d 2\nhot dog f 3\ng h 3\n", "line 3: it has 4 columns"),
        ("hot dog f 3\na b 1\nc d 2\ng h 3\n", "line 1: it has 4 columns"),
        ("a 3\na b 1\nc d 2\ng h 3\n", "line 1: it has 2 columns"),
        ("w1,w2,sim\na,b,ca. 1.5\nc,d,2\ne,f,3\n", "line 2: 'ca. 1.5' is not a number"),
        ("w1,w2,sim\ncat,dog,high\nc,d,2\ne,f,3\n", "line 2: 'high' is not a number"),
        ("a,b,#DIV/0!\nc,d,2\ne,f,3\n", "line 1: '#DIV/0!' is not a number"),
        ("a,b,c,d\n", "no rows below its header"),
        ("a,b,1\n,d,2\n", "line 2: 2 terms are needed"),
        ("a;b;1,234\nc;d;999\n", "decimals or thousands"),
        ("a b 1 2\nc d 4 3\n", "columns 3, 4"),
        ("".join(f"w{n} x{n} y{n} {'high' if n % 2 else 'low'} 5\n" for n in range(6)), "only high, low"),
        ("".join(f"hot dog{n}\t{'AN' if n % 2 else 'NN'}\t5\n" for n in range(6)), "only AN, NN"),
        ("word1 word2 score\n", "not a data set"),
        ("big red cat\nsmall old dog\n", "add a header"),
    ],
)
def test_what_cannot_be_read_safely_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("name", "task", "items", "sections"),
    [
        ("mitchell-lapata-2010.txt", "phrase similarity", 324, 3),
        ("bird.tsv", "phrase similarity", 3345, 0),
        ("wordsim353.tsv", "word similarity", 353, 0),
        ("men.txt", "word similarity", 3000, 0),
        ("google-analogies.txt", "analogy", 19544, 14),
        ("google-phrase-analogies.txt", "analogy", 3218, 5),
        ("msr-analogies.txt", "analogy", 8000, 0),
        ("turney-2012-train.txt", "multiple choice", 680, 0),
        ("semeval2013-5a-train.tsv", "phrase similarity", 11175, 0),
        ("stanford-rare-words.tsv", "word similarity", 2034, 0),
        ("sts-benchmark-dev.csv", "phrase similarity", 1500, 0),
        ("reddy-2011.txt", "compositionality", 90, 0),
        ("cordeiro-2019.tsv", "compositionality", 90, 0),
    ],
)
def test_public_sets_are_read_as_they_are(public_data, name, task, items, sections):
    dataset = parse(read_text(public_data / "eval" / name))
    assert (dataset.task, len(dataset.items), len(set(dataset.sections) - {None})) == (task, items, sections)
