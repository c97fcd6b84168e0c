// The bundled model's network from its pretrained encoder, in one stage. It finds omitted subjects.
local korcoref = import 'korcoref.libsonnet';

korcoref.default + korcoref.small + korcoref.modern + {
  epochs:: 1,
  augmentation+:: { hide_dtype: 0.8 },
  encoder_options+:: { config_overrides+: { hidden_dropout_prob: 0.0 } },
  dropout:: 0.1,
}
