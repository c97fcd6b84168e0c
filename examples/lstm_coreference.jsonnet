// Our coreference model with AllenNLP's own LSTM, transformer indexer and transformer embedder.
// ENCODER is a transformer's name or folder, and ENCODER_DIM its hidden size.
local data = std.strReplace(std.thisFile, 'lstm_coreference.jsonnet', '../fixtures/train.jsonl');
local transformer = { type: 'pretrained_transformer', model_name: std.extVar('ENCODER'), max_length: 256 };
local state_dim = 32;

local lstm(input_dim) = { type: 'lstm', input_size: input_dim, hidden_size: state_dim / 2, bidirectional: true };

{
  include_in_archive: ['korcoref'],
  dataset_reader: {
    type: 'korcoref',
    // Our reader makes the subwords, so that the pointers know where each morpheme is.
    subwords: { type: 'korcoref_plain', model_name: transformer.model_name },
    token_indexers: { tokens: transformer },
  },
  train_data_path: data,
  model: {
    type: 'korcoref_coreference',
    embedder: { token_embedders: { tokens: transformer { train_parameters: false } } },
    encoder: {
      type: 'korcoref_hierarchical',
      word_encoder: lstm(std.parseInt(std.extVar('ENCODER_DIM'))),
      sentence_encoder: lstm(state_dim),
    },
    decoder: lstm(state_dim),
    self_matching: { type: 'korcoref_self_matching', encoder: lstm(2 * state_dim) },
    scorer: { type: 'korcoref_biaffine', hidden_dim: state_dim },
    loss_weights: [1, 1, 0.2],
    point_everywhere: false,
  },
  data_loader: { batch_size: 3, shuffle: true },
  trainer: { num_epochs: 20, optimizer: { type: 'adam', lr: 0.02 } },
}
