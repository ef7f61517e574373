import spacy
import toy

from spacy_semgraph import make_example
from spacy_semgraph.model.parser import heads_of


def test_dropout_is_on_to_train_and_stays_off_between_parses():
    nlp = spacy.blank("en")
    examples = [make_example(nlp, "stop it", "stop('it')")]
    parser = nlp.add_pipe("semgraph", config=toy.config())
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(2):
        nlp("stop it")
        assert not any(own.training for own in heads_of(parser.model).modules())
        nlp.update(examples, sgd=optimizer)
        assert all(own.training for own in heads_of(parser.model).modules())
