import json

import pytest

from addcomp_spark import count_corpus, find_terms


@pytest.fixture
def run_of(tmp_path):
    """Count raw texts, a file for each, into a new run."""

    def count(*texts, name="run", **options):
        folder = tmp_path / f"{name}-corpus"
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        count_corpus(folder, tmp_path / name, **{"format": "text", "min_count": 1, "kinds": "word"} | options)
        return tmp_path / name

    return count


@pytest.fixture(scope="session")
def speeches(tmp_path_factory):
    """One a year. Whigs say `tariff` and write `co-operation`; `steam` gives way to `jet planes` in 1920."""
    folder, records = tmp_path_factory.mktemp("speeches"), []
    for year in range(1900, 1940):
        is_whig = year % 2 == 0
        lines = [f"We met in {year}, and the state of the union is good."] * 5
        lines += [
            "A tariff on wool needs co-operation." if is_whig else "A tax on land needs cooperation."
        ] * 3
        lines += ["They travel by steam." if year < 1920 else "They travel by jet planes."] * (2 + year % 3)
        lines += ["Zebras roam."] * 80 * (year == 1902)
        records.append({"year": year, "party": "Whig" if is_whig else "Tory", "text": " ".join(lines)})
    (folder / "speeches.jsonl").write_text("\n".join(map(json.dumps, records)))
    count_corpus(folder / "speeches.jsonl", folder / "run", min_count=2, kinds="word")
    find_terms(folder / "run", keep=["jet planes"])
    return folder / "run"
