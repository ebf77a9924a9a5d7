"""The same two documents in every format."""

import json

DOCUMENTS = [["the café is open", "dogs bark"], ["cats don't"]]
TEXTS = ["The café is open. Dogs bark!", "Cats don’t."]
_WORDS = [[["The", "café", "is", "open"], ["Dogs", "bark"]], [["Cats", "don’t"]]]


def _marked_up(document, sentence, word):
    def words(tokens):
        return "".join(word.format(word=token, number=number) for number, token in enumerate(tokens, 1))

    return "".join(document.format("".join(sentence.format(words(s)) for s in each)) for each in _WORDS)


def page(title, wikitext, extra="<ns>0</ns>"):
    text = wikitext.replace("&", "&amp;").replace("<", "&lt;")
    return f"<page>\n<title>{title}</title>{extra}\n<revision><text>{text}</text></revision>\n</page>\n"


_PAGES = page("The café is open", "Dogs bark!") + page("Cats don’t", "{{stub}}")
SAMPLES = {
    "tokens": "the café is open\ndogs bark\n\ncats don't\n",
    "text": "".join(f"{text}\n" for text in TEXTS),
    "wikiextractor": "".join(f'<doc id="1" title="x">\n{text}\n</doc>\n' for text in TEXTS),
    "mediawiki": f"<mediawiki>\n{_PAGES}</mediawiki>\n",
    "jsonl": "".join(json.dumps({"id": "x", "text": text}, ensure_ascii=False) + "\n" for text in TEXTS),
    "csv": "id,text,score\n" + "".join(f'1,"{text}",2\n' for text in TEXTS),
    "tsv": "id\ttext\n" + "".join(f"1\t{text}\n" for text in TEXTS),
    "conllu": _marked_up("# newdoc\n{}", "{}\n", "{number}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t_\n"),
    "vertical": _marked_up("<doc>\n{}</doc>\n", "<s>\n{}</s>\n", "{word}\tX\n"),
    "bnc": _marked_up("<bncDoc>\n{}</bncDoc>\n", '<s n="1">{}</s>\n', '<w c5="X">{word} </w>'),
}
# The options for those that have no signature, in a file without an ending.
NAMED = {name: {"format": name} if name in ("tokens", "csv", "tsv") else {} for name in SAMPLES}
