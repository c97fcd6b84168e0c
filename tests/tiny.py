"""Builds tiny random encoders, and shrinks the shipped configs to train on the fixtures."""

import json
import string
from pathlib import Path

ROOT = Path(__file__).parent.parent
CONFIGS, FIXTURES = ROOT / "training_configs", ROOT / "fixtures"
TRAIN, DEV = FIXTURES / "train.jsonl", FIXTURES / "dev.jsonl"
DIM = 16


def _letters():
    text = TRAIN.read_text("utf-8") + DEV.read_text("utf-8") + string.printable + "학교"
    return sorted(set("".join(text.split())))


def build_encoder(folder, kind):
    """`kind` is "bert", "electra", "xlm-roberta" or "korbert"."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    letters = _letters()
    if kind == "xlm-roberta":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *letters, *(f"▁{c}" for c in letters)]
        tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.post_processor = processors.TemplateProcessing(
            single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
        )
        transformers.XLMRobertaTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    else:
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
        if kind == "korbert":
            pieces += ["_", "/NNG_", "/NNP_", "그/NP_", "는/JX_", "ㄴ/JX_"]
            lines = ["n_iters=1", "max_length=9", *(f"{piece}\t1" for piece in pieces)]
            (folder / "vocab.korean_morp.list").write_text("\n".join(lines), "utf-8")
        else:
            pieces += [f"##{c}" for c in letters]
            (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
            tokenizer = transformers.BertTokenizerFast(folder / "vocab.txt", do_lower_case=False)
            tokenizer.save_pretrained(folder)
    settings = transformers.AutoConfig.for_model(
        kind.removeprefix("kor"),
        vocab_size=len(pieces),
        hidden_size=DIM,
        embedding_size=DIM,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=DIM,
        max_position_embeddings=514,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(settings).save_pretrained(folder)
    return str(folder)


def evaluate_jsonnet(snippet, **variables):
    """`korcoref` is the config library."""
    import _jsonnet

    variables = {"KORCOREF_DATA": "data", "KORCOREF_CORPUS": "wiki", **variables}
    source = f"local korcoref = import 'korcoref.libsonnet'; {snippet}"
    return json.loads(_jsonnet.evaluate_snippet(str(CONFIGS / "test"), source, ext_vars=variables))


def config(name, encoder, settings="", **variables):
    """The shipped config `name`, made tiny. `settings` are jsonnet fields that change it."""
    return evaluate_jsonnet(
        f"""(import '{name}.jsonnet') {{
          corpus:: {{ train: {json.dumps(str(TRAIN))}, dev: {json.dumps(str(DEV))} }},
          encoder+:: {{ name: {json.dumps(encoder)}, dim: {DIM} }},
          encoder_options+:: {{ layers: 2, frozen_layers: 0, training_precision: 'fp32' }},
          hidden_dim:: 16, biaffine_dim:: 16, feature_dim:: 4, epochs:: 1, batch_size:: 3,
        }} {{ {settings} }}""",
        **variables,
    )


def train(config, folder, **options):
    """Runs `allennlp train` in this process, and returns the archive's path."""
    import korcoref_allennlp.plugin  # noqa: F401

    # isort: split
    from korcoref_allennlp.training import running

    return running.train(config, folder, **options)
