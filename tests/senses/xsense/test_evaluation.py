import pytest

from lexprism.errors import InputError, LexprismWarning
from lexprism.senses.xsense import evaluate
from lexprism.senses.xsense.evaluation import (
    EvaluationSet,
    Judge,
    build_test_sets,
    group_definitions,
)
from lexprism.senses.xsense.splits import split_triples
from lexprism.senses.xsense.triples import Triple, read_triples


def test_sense_match_counts_only_ambiguous_words():
    meanings = [("bass", "a spiny fish"), ("bass", "a deep singing voice"), ("cod", "a sea fish")]
    triples = [Triple(word, word, 0, 3, definition) for word, definition in meanings]
    score = Judge().score_outputs(
        EvaluationSet(triples, group_definitions(triples)), ["a trout", "a trout", "A sea fish."]
    )
    assert (score["uses"], score["ambiguous"], score["sense_match"]) == (3, 2, 50)
    assert score["rouge_l"] == pytest.approx(100 * (2 / 5 + 2 / 6 + 1) / 3)


def test_evaluation_sets_exclude_training_and_validation(trained_model, triples_path, tmp_path):
    triples = read_triples([triples_path])
    split, novel = split_triples(triples), Triple("cod", "a cod swam by", 2, 5, "a sea fish")
    test_sets = build_test_sets(trained_model, [*triples, novel])
    assert set(test_sets["seen words"].triples) == {*triples} - {*split.training, *split.validation}
    assert test_sets["unseen words"].triples == [novel]


def test_trained_model_beats_constant_baseline(trained_model):
    model, constant = evaluate(trained_model.directory).to_dicts()
    assert (model["test"], constant["answers"]) == ("seen words", "constant")
    assert model["uses"] > 10
    assert min(model["bleu"], model["rouge_l"], model["sense_match"]) > 90
    assert max(constant["bleu"], constant["rouge_l"]) < 25
    assert constant["sense_match"] < model["sense_match"]


def test_training_sentences_are_excluded_from_test_file(trained_model, triples_path, tmp_path):
    seen = split_triples(read_triples([triples_path])).training[0]
    path = tmp_path / "test.txt"
    path.write_text(f"{seen.word} ; {seen.sentence.upper()}! ; a fish\n")
    with pytest.warns(LexprismWarning), pytest.raises(InputError, match="Every test sentence"):
        evaluate(trained_model.directory, path)
    path.write_text(path.read_text() + "net ; a new net ; a mesh\n")
    with pytest.warns(LexprismWarning, match="skipped"):
        scores = evaluate(trained_model.directory, path)
    assert scores.select("uses", "sense_match").rows() == [(1, None), (1, None)]
