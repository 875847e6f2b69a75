from lexprism.senses.xsense.splits import sample_triples, split_triples
from lexprism.senses.xsense.triples import Triple

# Each sentence occurs with a frequent word and a rare one, and is spelled differently for each.
TRIPLES = [
    triple
    for n in range(3000)
    for triple in (
        Triple("be", f"w{n // 3} is number {n}", 0, 1, "exist"),
        Triple(f"w{n // 3}", f"W{n // 3} is  number {n} .", 0, 1, "a name"),
    )
]


def get_numbers(triples):
    return {triple.sentence.split()[3] for triple in triples}


def test_splits_share_no_sentence():
    split = split_triples(TRIPLES)
    training, validation = get_numbers(split.training), get_numbers(split.validation)
    assert not training & validation
    assert 30 < len(validation) < 90
    assert 50 < 3000 - len(training | validation) < 130


def test_only_rare_words_are_held_out():
    unseen = {t.word for t in TRIPLES} - {t.word for t in split_triples(TRIPLES).training}
    assert 20 < len(unseen) < 60
    assert "be" not in unseen


def test_split_and_sample_ignore_order():
    assert set(split_triples(TRIPLES[::-1]).training) == set(split_triples(TRIPLES).training)
    assert set(sample_triples(TRIPLES[::-1], 50)) == set(sample_triples(TRIPLES, 50))
    assert len(sample_triples(TRIPLES, 50)) == 50


def test_entries_are_for_training_only_and_leave_other_splits_unchanged():
    entries = [Triple.from_entry(f"w{n}", "a name") for n in range(1000)]
    before, after = split_triples(TRIPLES), split_triples(TRIPLES + entries)
    seen_words = {triple.word for triple in before.training}
    assert after.validation == before.validation
    assert after.training == before.training + [e for e in entries if e.word in seen_words]
