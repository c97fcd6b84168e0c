// The model of release 0.1.0, which also learned from ECMT. It starts from KORCOREF_ARCHIVE, which
// is cpu.jsonnet trained on fiction. `make model` builds the bundled one from bundled_*.jsonnet.
local korcoref = import 'korcoref.libsonnet';
local archive = std.extVar('KORCOREF_ARCHIVE');
local wiki = korcoref.corpus('wiki');
local fiction = korcoref.corpus('fiction');

korcoref.default + korcoref.small + {
  corpus:: {
    train: [
      wiki.train { copies: 10, hide_dtype: 0.25, swap_names: 0.5 },
      // Without a dtype the model finds all entities, and fiction marks only characters.
      fiction.train { hide_dtype: 0, swap_names: 0.5 },
      fiction.train { format: 'koconovel-whole', hide_dtype: 0 },
      { path: 'corpus/everyday/train', copies: 8, hide_dtype: 0.65, swap_names: 0.85 },
    ],
    dev: [wiki.dev, fiction.dev, 'corpus/everyday/dev.brackets'],
  },
  // Copies take the place of epochs, since each is augmented afresh.
  epochs:: 1,
  encoder_options+:: { precision: 'auto' },
  vocabulary: { type: 'extend', directory: archive },
  model+: { initial_weights: archive, clustering+: { link_threshold: 0.3 } },
  data_loader: {
    batch_sampler: { type: 'max_tokens_sampler', max_tokens: 500, sorting_keys: ['tokens'] },
  },
}
