// The last stage of the bundled model: every corpus together, with augmentation.
local korcoref = import 'korcoref.libsonnet';
local modern(name) = { path: std.extVar('KORCOREF_MODERN') + '/' + name + '.jsonl', hide_dtype: 0.8 };

(import 'bundled_second.jsonnet') {
  corpus+:: {
    train: [
      modern('train') { make_references: 0.7, noise: 0.1, swap_names: 0.3 },
      modern('long') { swap_names: 0.3 },
      modern('partial') { make_references: 0.5, noise: 0.05 },
      modern('written-train') { make_references: 0.3, noise: 0.1 },
      // Without a dtype the model finds all entities, and fiction marks only characters.
      korcoref.corpus('fiction').train { hide_dtype: 0, swap_names: 0.5 },
      { path: 'corpus/everyday/train', hide_dtype: 0.65, swap_names: 0.85 },
    ],
    dev+: [modern('written-dev') { hide_dtype: 1 }],
  },
  dropout:: 0.1,
}
