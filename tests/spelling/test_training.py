import shutil

import pytest

from handsay_training.alphabets import recipe
from handsay_training.alphabets.evaluation import AlphabetEvaluation, accuracy


def test_a_third_alphabet_needs_a_recipe_and_no_code(datasets, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from handsay_training.alphabets.train import train_alphabet

    shutil.copy(recipe.FOLDER / "rsl.toml", tmp_path / "new.toml")
    monkeypatch.setattr(recipe, "FOLDER", tmp_path)
    card = train_alphabet("new", tmp_path, effort=0.02)
    assert "| **Б** |" in card.read_text(encoding="utf-8")
    assert accuracy(AlphabetEvaluation("new", tmp_path).stills) > 0.4
