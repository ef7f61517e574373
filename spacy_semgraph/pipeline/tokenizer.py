"""A tokenizer that needs no dictionary for languages written without spaces."""

from collections.abc import Callable

from spacy import util
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..text import UNSPACED


def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """The language's own rules, and a token for each character of an unspaced script."""

    def build(nlp: Language) -> Tokenizer:
        tokenizer: Tokenizer = util.registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        infixes = [f"[{UNSPACED}\u3001-\u303f！，：；？（）]", *(nlp.Defaults.infixes or ())]
        prefixes = [infixes[0], *(nlp.Defaults.prefixes or ())]
        tokenizer.infix_finditer = util.compile_infix_regex(infixes).finditer
        tokenizer.prefix_search = util.compile_prefix_regex(prefixes).search
        return tokenizer

    return build
