// Fine-tunes the bundled model on your own documents, in KORCOREF_TRAIN and KORCOREF_DEV.
// Set KORCOREF_ARCHIVE to the output of `korcoref model-path`.
local korcoref = import 'korcoref.libsonnet';

(import 'bundled.jsonnet') + korcoref.modern + {
  corpus:: { train: std.extVar('KORCOREF_TRAIN'), dev: std.extVar('KORCOREF_DEV') },
  // The archive holds its tokenizer and its encoder, so nothing is downloaded.
  local stored = { archive: std.extVar('KORCOREF_ARCHIVE') },
  reader+:: { subwords+: stored },
  encoder_options+:: stored,
  epochs:: 5,
  encoder_lr:: 3e-5,
  lr:: 3e-4,
  trainer+: { learning_rate_scheduler+: { warmup_steps: 5 } },
}
