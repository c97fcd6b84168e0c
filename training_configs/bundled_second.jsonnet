// The second stage of the bundled model: version 2 of the features, on the fully labelled part of
// the corpus in KORCOREF_MODERN. It starts from KORCOREF_ARCHIVE.
local korcoref = import 'korcoref.libsonnet';
local archive = std.extVar('KORCOREF_ARCHIVE');
local modern = korcoref.modern_file;

(import 'bundled_first.jsonnet') + korcoref.modern + {
  corpus:: {
    train: [
      modern('train') { hide_dtype: 0.8 },
      modern('written-train') { hide_dtype: 0.8 },
    ],
    dev: [modern('dev') { hide_dtype: 1 }],
  },
  // Each document is read once, so the encoder has nothing to memorise, and is faster without dropout.
  encoder_options+:: { precision: 'auto', config_overrides+: { hidden_dropout_prob: 0.0 } },
  vocabulary: { type: 'extend', directory: archive },
  model+: { initial_weights: archive },
  trainer+: { num_gradient_accumulation_steps: 2, checkpointer+: { save_every_num_seconds: 600 } },
}
