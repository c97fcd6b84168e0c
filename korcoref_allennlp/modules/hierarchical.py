"""Word and sentence levels (Park 2023, equations 1 and 2).

r_i = word_encoder(e_i)        r^s_j = sentence_encoder(r at the end of sentence j)
"""

import torch
from allennlp.common.checks import check_dimensions_match
from allennlp.modules import Seq2SeqEncoder

from korcoref_allennlp.modules.positions import select, sentence_of_token


@Seq2SeqEncoder.register("korcoref_hierarchical")
class HierarchicalEncoder(Seq2SeqEncoder):
    """`forward` gives the word states, and `encode_levels` gives both levels.

    The equations never feed sentences back to words. So that the sentence level counts in any
    model, `append_sentence_states` adds its sentence's state to each word's. Where no sentence
    ends are given, a sentence is `segment_length` tokens.
    """

    def __init__(
        self,
        word_encoder: Seq2SeqEncoder,
        sentence_encoder: Seq2SeqEncoder,
        append_sentence_states: bool = False,
        segment_length: int = 32,
    ) -> None:
        super().__init__()
        check_dimensions_match(
            word_encoder.get_output_dim(),
            sentence_encoder.get_input_dim(),
            "word encoder output",
            "sentence encoder input",
        )
        self.word_encoder, self.sentence_encoder = word_encoder, sentence_encoder
        self._append, self._segment_length = append_sentence_states, segment_length

    def get_input_dim(self) -> int:
        return self.word_encoder.get_input_dim()

    def get_output_dim(self) -> int:
        return self.word_encoder.get_output_dim() + self._append * self.get_sentence_dim()

    def get_sentence_dim(self) -> int:
        return self.sentence_encoder.get_output_dim()

    def is_bidirectional(self) -> bool:
        # Callers split a bidirectional output into halves, which appending breaks.
        return self.word_encoder.is_bidirectional() and not self._append

    def forward(
        self,
        inputs: torch.Tensor,
        mask: torch.Tensor | None = None,
        sentence_ends: torch.Tensor | None = None,
    ) -> torch.Tensor:
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        if not self._append:
            return self.word_encoder(inputs, mask)
        if sentence_ends is None:
            starts = torch.arange(0, inputs.size(1), self._segment_length, device=inputs.device)
            lengths = mask.sum(1, keepdim=True)
            ends = torch.minimum(starts + self._segment_length, lengths) - 1
            sentence_ends = ends.masked_fill(starts >= lengths, -1)
        return self.encode_levels(inputs, mask, sentence_ends)[0]

    def encode_levels(
        self, inputs: torch.Tensor, mask: torch.Tensor, sentence_ends: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """`sentence_ends` holds the last token of each sentence, padded with -1."""
        words = self.word_encoder(inputs, mask)
        sentences = self.sentence_encoder(select(words, sentence_ends), sentence_ends >= 0)
        if self._append:
            sentence = sentence_of_token(sentence_ends, words.size(1))
            words = torch.cat([words, select(sentences, sentence) * mask.unsqueeze(-1)], dim=-1)
        return words, sentences
