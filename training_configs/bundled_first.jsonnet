// The first stage of the bundled model (`make model`): fiction, and 600 modern documents.
local korcoref = import 'korcoref.libsonnet';

korcoref.default + korcoref.small + {
  corpus:: {
    train: [
      korcoref.corpus('fiction').train { hide_dtype: 0, swap_names: 0.5 },
      { path: korcoref.corpus_file('gold/modern-train.jsonl'), hide_dtype: 0.7 },
    ],
    dev: korcoref.corpus_file('gold/modern-dev.jsonl'),
  },
  epochs:: 1,
  data_loader: {
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: 500, sorting_keys: ['tokens'] },
  },
}
