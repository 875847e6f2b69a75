from lexprism import Lexicon

NORMS = ",Word,V.Mean,V.SD,A.Mean\n1,dreary,2.71,1.3,3.05\n2,splendid,7.77,1.1,5.2\n"


def test_weight_columns_resolve_ambiguous_table(run_cli, tmp_path):
    source, output = tmp_path / "norms.csv", tmp_path / "norms.yaml"
    source.write_text(NORMS)
    refusal = run_cli("lexicon", "convert", source, output)
    assert refusal.code != 0
    assert "'V.SD'" in refusal.err
    assert "--weight-column" in refusal.err
    options = ["--weight-column", "V.Mean", "--weight-column", "5", "--term-column", "word"]
    assert run_cli("lexicon", "convert", source, output, *options).code == 0
    assert {category.name: category.terms for category in Lexicon.load(output)} == {
        "V.Mean": {"dreary": 2.71, "splendid": 7.77},
        "A.Mean": {"dreary": 3.05, "splendid": 5.2},
    }


def test_category_column_resolves_headerless_pairs(run_cli, tmp_path):
    source, output = tmp_path / "pairs.csv", tmp_path / "pairs.dic"
    source.write_text("joy,happy\nsad,sad\nanger,mad\n")
    options = ["--category-column", "1", "--exclude", "sad"]
    assert run_cli("lexicon", "convert", source, output, *options).code == 0
    assert output.read_text() == "%\n1\tjoy\n2\tanger\n%\nhappy\t1\nmad\t2\n"
