"""Tables 4 to 7 as Tian, Okazaki and Inui print them. Their corpus is the British National Corpus."""

# A context's rank and word, how many words' ratios fall in each of the five ranges, and the p-value, which
# is 0 where the paper prints "< 0.0001".
TABLE_4 = (
    (1, "the", 16210, 0, 0, 0, 0, 0),
    (2, "be", 16210, 0, 0, 0, 0, 0),
    (101, "between", 16167, 29, 14, 0, 0, 0.0010),
    (121, "off", 16173, 29, 6, 2, 0, 0.0003),
    (142, "under", 16169, 28, 9, 3, 1, 0.0059),
    (3075, "evident", 15992, 194, 23, 1, 0, 0),
    (3076, "refugee", 15914, 176, 77, 27, 16, 0.0002),
    (3077, "button", 15969, 167, 43, 18, 13, 0),
    (3078, "belt", 15920, 206, 54, 24, 6, 0),
    (3079, "vegetable", 15859, 194, 93, 39, 25, 0.0126),
    (3080, "expertise", 16053, 124, 29, 4, 0, 0),
)

# The nearest word pairs under Nearfar-sqrt-SVD, on lemmas. The paper lists 8 for each query. For the last
# four queries one row of our copy of the paper is illegible, and is left out.
_NEIGHBOURS = {
    "pose problem": "solve dilemma, arise dilemma, solve difficulty, solve concern, cause dilemma, "
    "tackle difficulty, dilemma serious, confront difficulty",
    "problem pose": "difficulty solve, difficulty cause, difficulty tackle, tendency solve, solution cause, "
    "dilemma cause, shortage solve, consequence solve",
    "tax rate": "income price, income inflation, taxation premium, income premium, inflation income, "
    "taxation price, premium taxation, inflation premium",
    "rate tax": "income inflation, premium taxation, premium inflation, price income, taxation premium, "
    "inflation income, earnings taxation, premium income",
    "high price": "low rate, low premium, low output, low value, low cost, low wage, low level",
    "price high": "rate low, level low, value low, cost low, premium low, output low, inflation low",
    "not enough": "really sufficient, insufficient bother, still bother, always want, always bother, "
    "really prepared, really unwilling",
    "enough not": "too never, really never, too really, ought too, too actually, too always, "
    "sufficient never",
}
TABLE_5 = {query: pairs.split(", ") for query, pairs in _NEIGHBOURS.items()}

# Spearman's ρ on Mitchell and Lapata's phrases, on lemmas, by section. The rows that we can compute have the
# names that the docs give to our embeddings. A score is the mean of 20 trainings, and their deviation.
TABLE_6_COLUMNS = ("verb-object", "compound noun", "adjective-noun")
TABLE_6: dict[str, list[tuple[float, float | None]]] = {
    "svd-id": [(0.4029, 0.0009), (0.4275, 0.0009), (0.4160, 0.0009)],
    "svd-xlnx": [(0.4204, 0.0011), (0.4728, 0.0013), (0.4511, 0.0012)],
    "svd-ln": [(0.4369, 0.0022), (0.5187, 0.0016), (0.4604, 0.0033)],
    "svd-sqrt": [(0.4318, 0.0019), (0.5051, 0.0020), (0.4790, 0.0018)],
    "nearfar-ln": [(0.4204, 0.0018), (0.5135, 0.0020), (0.4491, 0.0028)],
    "nearfar-sqrt": [(0.4359, 0.0020), (0.5193, 0.0024), (0.4873, 0.0011)],
    "sgns": [(0.4273, 0.0035), (0.4977, 0.0025), (0.5125, 0.0032)],
    "glove": [(0.4014, 0.0046), (0.4986, 0.0053), (0.4308, 0.0062)],
    "svd-ln (tensor)": [(0.4092, 0.0033), (0.4801, 0.0035), (0.4348, 0.0048)],
    "upper bound": [(0.691, None), (0.693, None), (0.715, None)],
    "Muraoka et al.": [(0.430, None), (0.481, None), (0.469, None)],
    "deep neural": [(0.305, None), (0.385, None), (0.207, None)],
}

# Analogy accuracy by 3CosAdd, on surface forms, by data set. It is a share, as in our results.
TABLE_7_COLUMNS = ("Google", "MSR")
TABLE_7 = {
    "svd-id": [(0.1943, 0.0006), (0.1736, 0.0006)],
    "svd-xlnx": [(0.3247, 0.0010), (0.3385, 0.0012)],
    "svd-ln": [(0.5204, 0.0036), (0.6667, 0.0026)],
    "svd-sqrt": [(0.5128, 0.0025), (0.6093, 0.0025)],
    "sgns": [(0.4516, 0.0044), (0.5556, 0.0030)],
    "glove": [(0.4839, 0.0044), (0.6505, 0.0055)],
}
