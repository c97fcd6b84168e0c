"""Splits morphemes into an encoder's subwords, one at a time (Park 2023, section 3.1.2)."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from korcoref_allennlp.analysis.normalise import Normalised, normalise
from korcoref_allennlp.document import InputError
from korcoref_allennlp.features.tokens import KoreanToken

Piece = tuple[str, int]

_PREDICATE_TAGS = ("V", "E", "XSV", "XSA")
_MARKS = re.compile(r"^(▁|##)|/[A-Z]+_$|_$")
_CACHED_SPELLINGS = 100_000


def _letter(coda: re.Match[str]) -> str:
    return unicodedata.lookup(unicodedata.name(coda[0]).replace("JONGSEONG", "LETTER"))


def _dictionary_form(token: KoreanToken) -> str:
    """Kiwi writes a lone final consonant as a combining jamo; vocabularies have the letter ㄴ."""
    return re.sub("[\u11a8-\u11c2]", _letter, token.text)


class Splitter:
    """The base class keeps morphemes whole."""

    opening: tuple[str, int | None] = ("@@START@@", None)
    closing: tuple[str, int | None] = ("@@END@@", None)

    def split(
        self, text: str, morphemes: Sequence[KoreanToken]
    ) -> tuple[list[KoreanToken], list[int]]:
        """The tokens, between two special ones, and the position of each morpheme's first."""
        dtype = morphemes[0].dtype if morphemes else None
        tokens = [KoreanToken(self.opening[0], dtype, text_id=self.opening[1], special=True)]
        positions: list[int] = []
        for members, pieces in self._units(text, morphemes):
            position = len(tokens)
            tokens += pieces
            for member in members:
                while position + 1 < len(tokens) and tokens[position].idx_end <= member.idx:
                    position += 1
                positions.append(position)
        tokens.append(KoreanToken(self.closing[0], dtype, text_id=self.closing[1], special=True))
        return tokens, positions

    def _units(
        self, text: str, morphemes: Sequence[KoreanToken]
    ) -> Iterator[tuple[Sequence[KoreanToken], list[KoreanToken]]]:
        """Each run of morphemes that is spelled as one, with its tokens."""
        return (([morpheme], [morpheme]) for morpheme in morphemes)

    @staticmethod
    def _place(
        text: str, morpheme: KoreanToken, end: int, pieces: Sequence[Piece]
    ) -> list[KoreanToken]:
        """Pieces that do not spell the text letter for letter share all of its characters."""
        start = morpheme.idx
        spans = [(start, end)] * len(pieces)
        if len(pieces) > 1:
            plain = Normalised(text[start:end])
            edges = [0, *accumulate(len(_MARKS.sub("", piece)) for piece, _ in pieces)]
            if edges[-1] == len(plain.text):
                local = map(plain.original_span, edges, edges[1:])
                # A piece that is only a mark belongs with the whole morpheme.
                spans = [(start + a, start + b) if a < b else (start, end) for a, b in local]
        return [
            morpheme.piece(*piece, *span, first=i == 0)
            for i, (piece, span) in enumerate(zip(pieces, spans, strict=True))
        ]


class PlainSplitter(Splitter):
    """For BERT, ELECTRA and XLM-R.

    As in the paper, each morpheme is split in its dictionary form as if it were a word. With
    `surface`, it is split as the text spells it and as a part of its word, and a predicate stays
    with its endings: closer to what the encoder was trained on, in fewer pieces.
    """

    def __init__(self, stored: bytes, surface: bool) -> None:
        """`stored` is a tokenizer.json."""
        self._tokenizer = Tokenizer.from_str(stored.decode())
        self.stored, self.surface = stored, surface
        self._spellings: dict[tuple[str, bool], list[Piece]] = {}
        empty = self._tokenizer.encode("")
        self.opening, self.closing = zip(empty.tokens, empty.ids, strict=True)
        spec = json.loads(stored)
        self._special = {token["content"] for token in spec["added_tokens"] if token["special"]}
        model = spec["model"]
        unknown = model.get("unk_token") or self._tokenizer.id_to_token(model["unk_id"])
        self._unknown = unknown, self._tokenizer.token_to_id(unknown)

    def _units(
        self, text: str, morphemes: Sequence[KoreanToken]
    ) -> Iterator[tuple[Sequence[KoreanToken], list[KoreanToken]]]:
        for run in self._runs(morphemes):
            first, end = run[0], max(morpheme.idx_end for morpheme in run)
            if self.surface:
                pieces = self._pieces(normalise(text[first.idx : end]), first.starts_word)
            else:
                pieces = self._pieces(_dictionary_form(first), True)
            yield run, self._place(text, first, end, pieces)

    def _runs(self, morphemes: Sequence[KoreanToken]) -> list[list[KoreanToken]]:
        runs: list[list[KoreanToken]] = []
        end = 0
        for morpheme in morphemes:
            if self.surface and not morpheme.starts_word:
                tags = morpheme.tag_, runs[-1][-1].tag_
                inflects = all(tag.startswith(_PREDICATE_TAGS) for tag in tags)
                if inflects or morpheme.idx < end:
                    runs[-1].append(morpheme)
                    end = max(end, morpheme.idx_end)
                    continue
            runs.append([morpheme])
            end = morpheme.idx_end
        return runs

    def _pieces(self, spelling: str, starts_word: bool) -> list[Piece]:
        pieces = self._spellings.get((spelling, starts_word))
        if pieces is None:
            if len(self._spellings) >= _CACHED_SPELLINGS:
                self._spellings.clear()
            pieces = self._spellings[spelling, starts_word] = self._spell(spelling, starts_word)
        return pieces

    def _spell(self, spelling: str, starts_word: bool) -> list[Piece]:
        # The tokenizer's own steps, less the one that reads "[CLS]" in the text as special.
        tokenizer = self._tokenizer
        if tokenizer.normalizer is not None:
            spelling = tokenizer.normalizer.normalize_str(spelling)
        words = [word for word, _ in tokenizer.pre_tokenizer.pre_tokenize_str(spelling)]
        if words and not starts_word:
            words[0] = words[0].removeprefix("▁")
        pieces: list[Piece] = []
        for token in (token for word in words for token in tokenizer.model.tokenize(word)):
            if token.id != self._unknown[1] and token.value in self._special:
                pieces += [piece for letter in token.value for piece in self._spell(letter, False)]
            else:
                pieces.append((tokenizer.id_to_token(token.id), token.id))
        if pieces and not starts_word:
            continued = "##" + pieces[0][0]
            if (continued_id := tokenizer.token_to_id(continued)) is not None:
                pieces[0] = continued, continued_id
        return pieces or [self._unknown]


class KorBertSplitter(Splitter):
    """`form/POS_`, split by longest match in KorBERT's vocabulary file."""

    def __init__(self, stored: bytes) -> None:
        self.stored = stored
        # A line is a piece, then perhaps a tab and its count. Two settings may head the file.
        lines = re.split(r"\r?\n", stored.decode("utf-8-sig"))
        pieces = [
            line.split("\t")[0]
            for line in lines
            if line and not line.startswith(("n_iters=", "max_length="))
        ]
        ids = {piece: i for i, piece in enumerate(pieces)}
        if missing := {"[CLS]", "[SEP]", "[UNK]"} - ids.keys():
            raise InputError(f"KorBERT's vocabulary file lacks {', '.join(sorted(missing))}")
        self.opening, self.closing = ((name, ids.pop(name)) for name in ("[CLS]", "[SEP]"))
        self._model = WordPiece(ids, unk_token="[UNK]", continuing_subword_prefix="")

    def _units(
        self, text: str, morphemes: Sequence[KoreanToken]
    ) -> Iterator[tuple[Sequence[KoreanToken], list[KoreanToken]]]:
        for morpheme in morphemes:
            # ETRI's tag set has one tag for brackets, and none for web addresses or emoji.
            tag = re.sub("^(W_.*|SB)$", "SW", re.sub("^SS[OC]$", "SS", morpheme.tag_))
            found = self._model.tokenize(f"{_dictionary_form(morpheme)}/{tag}_")
            pieces = [(token.value, token.id) for token in found]
            yield [morpheme], self._place(text, morpheme, morpheme.idx_end, pieces)
