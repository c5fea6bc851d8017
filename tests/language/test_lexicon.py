import tomllib
from importlib.resources import files
from typing import get_args

import lemminflect
import pytest

from handsay.language.dictionary import forms_of, origins_of
from handsay.language.lexicon import Role, inflect, is_listed, roles_of

LEXICON = tomllib.loads(files("handsay.language").joinpath("lexicon.toml").read_text("utf-8"))


def test_every_listed_role_is_one_the_grammar_knows():
    assert set(LEXICON["roles"]) <= set(get_args(Role))


def test_every_listed_verb_has_its_forms():
    verbs = {*LEXICON["roles"]["transitive"].split(), *LEXICON["roles"]["intransitive"].split()}
    for verb in (verb.replace("_", " ") for verb in verbs):
        assert "ing" in inflect(verb, "VBG").split()[0][-3:], verb
        assert inflect(verb, "VBZ") != verb


@pytest.mark.parametrize(
    ("lemma", "tag", "form"),
    [
        ("stay", "VBN", "stayed"),
        ("shave", "VBN", "shaved"),
        ("show", "VBN", "shown"),
        ("wake up", "VBN", "woken up"),
        ("hearing aid", "NNS", "hearing aids"),
        ("person", "NNS", "people"),
        ("zorblat", "VBD", "zorblat"),
    ],
)
def test_the_usual_form_is_chosen(lemma, tag, form):
    assert inflect(lemma, tag) == form


@pytest.mark.parametrize("lemma", ["aardvark", "swim", "knife", "go", "zoom", "child", "umbrella"])
def test_searching_the_table_agrees_with_its_library(lemma):
    for tag, spellings in lemminflect.getAllInflections(lemma).items():
        assert spellings[0] in forms_of(lemma)[tag]
        if spellings[0] != lemma:
            assert (lemma, tag) in origins_of(spellings[0])


def test_every_everyday_sign_has_listed_roles(datasets):
    vocabulary = (datasets / "signs/everyday.txt").read_text().lower().splitlines()
    assert [gloss for gloss in vocabulary if not is_listed(gloss)] == ["don't want"]
    assert not [gloss for gloss in vocabulary if is_listed(gloss) and "name" in roles_of(gloss)]
