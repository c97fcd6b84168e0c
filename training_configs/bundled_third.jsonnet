// The third stage of the bundled model: the other corpora, with some of the second stage's, augmented.
local korcoref = import 'korcoref.libsonnet';
local modern(name) = korcoref.modern_file(name) { hide_dtype: 0.8 };

(import 'bundled_second.jsonnet') {
  corpus+:: {
    train: [
      modern('train') { share: 0.35, make_references: 0.7, noise: 0.1, swap_names: 0.3 },
      modern('long') { swap_names: 0.3 },
      modern('partial') { make_references: 0.5, noise: 0.05 },
      modern('written-train') { share: 0.5, make_references: 0.3, noise: 0.1 },
      // Without a dtype the model finds all entities, and fiction marks only characters.
      korcoref.corpus('fiction').train { hide_dtype: 0, swap_names: 0.5 },
      { path: 'corpus/everyday/train', hide_dtype: 0.65, swap_names: 0.85 },
    ],
    dev+: [modern('written-dev') { hide_dtype: 1 }],
  },
  dropout:: 0.1,
}
