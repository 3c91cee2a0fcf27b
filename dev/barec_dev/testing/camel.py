"""A database of a few words and two toy disambiguation models, so that tests run camel-tools' real code offline.
A database is three lists, of prefixes, stems and suffixes, and three tables that say which of their categories go
together. Here nouns and verbs take any conjunction, and only nouns take a preposition, the article or a pronoun."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from barec.data.morphology import Morphology
from barec_dev.testing.checks import scratch
from barec_dev.testing.models import tiny_model

_LEMMAS = {"كتاب": "كتب", "قلم": "أقلام", "ولد": "أولاد", "بيت": "بيوت", "مدرسة": "مدارس", "شجرة": "أشجار"}
_FEATURES = "gen:m num:s source:lex"


def _affix(pieces: list[str], category: str, notation: str) -> str:
    text, d3tok = "".join(pieces), "".join(map(notation.format, pieces))
    return f"{text}\t{category}\tdiac:{text} bw:{text} d3tok:{d3tok}"


def _stem(text: str, lemma: str, pos: str, logprob: int, more: str = "") -> str:
    spelling = text.replace("أ", "ا").replace("ة", "ه")  # the analyser looks words up without these distinctions
    features = f"diac:{text} lex:{lemma} bw:{text}/{pos.upper()} gloss:x pos:{pos} pos_lex_logprob:{logprob}"
    return f"{spelling}\t{pos}\t{features} {_FEATURES} {more}".rstrip()


def _database() -> str:
    bound = [[*first, *rest] for first in ("", "و") for rest in (["ب"], ["ال"], ["ب", "ال"])]
    nouns = ("noun", "noun_prop")
    sections = {
        "DEFINES": [f"DEFINE {name} {name}:*open*" for name in ("diac", "lex", "bw", "d3tok", "pos_lex_logprob")],
        "DEFAULTS": [f"DEFAULT pos:{pos} {_FEATURES}" for pos in ("digit", "punc", "latin")],
        "ORDER": ["ORDER diac lex bw d3tok"],
        "TOKENIZATIONS": ["TOKENIZATION d3tok"],
        "STEMBACKOFF": ["STEMBACKOFF PROP noun_prop"],
        "PREFIXES": [_affix(pieces, "free", "{}+_") for pieces in ([], ["و"])]
        + [_affix(pieces, "bound", "{}+_") for pieces in bound],
        "SUFFIXES": [_affix([], "none", "")] + [_affix([text], "pronoun", "_+{}") for text in ("ي", "ها", "هم", "نا")],
        "STEMS": [_stem(text, lemma, "noun", -3) for lemma, plural in _LEMMAS.items() for text in (lemma, plural)]
        + [_stem("كتب", "كتب", "verb", -2), _stem("NOAN", "NOAN", "noun_prop", -99, "d3tok:NOAN")],
        "TABLE AB": ["free verb", "free noun", "free noun_prop", "bound noun"],
        "TABLE BC": ["verb none", "noun pronoun", *(f"{noun} none" for noun in nouns)],
        "TABLE AC": [f"{prefix} {suffix}" for prefix in ("free", "bound") for suffix in ("none", "pronoun")],
    }
    return "".join(f"{line}\n" for name, lines in sections.items() for line in [f"###{name}###", *lines])


# The MLE model knows one word. The BERT is a real network, with a head that tags every word as a noun.
def _write(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


@cache
def _data_folder() -> Path:
    folder = scratch()
    (folder / "toy.db").write_text(_database(), encoding="utf-8")
    _write(folder / "data/mle/model.json", {"كتب": {"pos": "noun", "diac": "كتب", "lex": "كتاب", "bw": "كتب/NOUN"}})
    models = {"DisambigMLE": ("calima-msa-r13", "mle"), "DisambigBertUnfactored": ("msa", "bert")}
    components = {key: {"default": name, "datasets": {name: {"path": path}}} for key, (name, path) in models.items()}
    _write(folder / "catalogue.json", {"version": "0", "packages": {}, "components": components})
    return folder


@cache
def _install_bert(folder: Path) -> None:
    import transformers
    from torch.nn.init import constant_

    # camel-tools' feats_10, spelt out because importing camel-tools here would fetch its catalogue.
    others = "per form_gen form_num asp prc0 prc1 prc2 prc3 enc0"
    tags = ["__".join([f"pos:{pos}", *(f"{name}:na" for name in others.split())]) for pos in ("verb", "noun")]
    config = transformers.AutoConfig.from_pretrained(tiny_model(), id2label=dict(enumerate(tags)))
    tagger = transformers.AutoModelForTokenClassification.from_config(config)
    constant_(tagger.classifier.bias[1:], 100)
    tagger.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(tiny_model()).save_pretrained(folder)
    _write(folder / "mle_model.json", {"info": {"features": ["pos"]}, "pos": {}, "unfactored": {}})
    settings = {"feature": "feats_10", "backoff": "ADD_PROP", "scorer": "uniform", "tie_breaker": "tag"}
    _write(folder / "default_config.json", settings)


def toy_morphology(disambiguator: str = "database") -> Morphology:
    """A morphology that works offline. It points `CAMELTOOLS_DATA` and `BAREC_CACHE` at a scratch folder for good."""
    folder = _data_folder()
    os.environ.update(CAMELTOOLS_DATA=str(folder), BAREC_CACHE=str(folder / "cache"))
    if disambiguator == "bert":
        _install_bert(folder / "data/bert")
    return Morphology(disambiguator, str(folder / "toy.db"))
