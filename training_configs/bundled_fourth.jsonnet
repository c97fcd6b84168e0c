// The last stage of the bundled model: every corpus once more, and the fully labelled ones augmented.
local korcoref = import 'korcoref.libsonnet';
local modern(name) = korcoref.modern_file(name) { hide_dtype: 0.8 };
local fiction = korcoref.corpus('fiction').train { hide_dtype: 0, swap_names: 0.5 };

(import 'bundled_third.jsonnet') {
  corpus+:: {
    train: [
      modern('train') { swap_names: 0.15 },
      modern('train') { share: 0.6, make_references: 0.7, noise: 0.1, swap_names: 0.4 },
      modern('long') { copies: 2, swap_names: 0.3 },
      modern('partial') { make_references: 0.3, noise: 0.05, swap_names: 0.2 },
      modern('written-train') { make_references: 0.2, noise: 0.1, swap_names: 0.3 },
      fiction { share: 0.3 },
      fiction { format: 'koconovel-whole' },
      { path: 'corpus/everyday/train', copies: 2, hide_dtype: 0.65, swap_names: 0.85 },
    ],
  },
  seed:: 14,
  lr:: 8e-4,
  trainer+: { num_gradient_accumulation_steps: 3 },
}
