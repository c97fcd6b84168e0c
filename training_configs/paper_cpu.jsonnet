// The structure and the losses of Park 2023, with none of our additions, sized for one CPU core.
local korcoref = import 'korcoref.libsonnet';

korcoref.paper + korcoref.small + {
  encoder_options+:: { layers: 3, frozen_layers: 0, config_overrides+: { hidden_dropout_prob: 0.0 } },
  // These sizes are in the paper's Tables 3 to 5.
  hidden_dim:: 100,
  feature_dim:: 50,
  biaffine_dim:: 100,
  // The paper's one rate, 5e-5, needs its 70 epochs.
  lr:: 2e-3,
  encoder_lr:: 2e-4,
  epochs:: 4,
  // The nearest antecedent's probability is spread thin, so at 0.5 few nouns link.
  model+: { clustering: { link_threshold: 0.2, mention_threshold: 0.3 } },
  trainer+: { grad_norm: 1.0, learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 } },
}
