// Our mention detector with AllenNLP's own LSTM, transformer indexer and transformer embedder.
// ENCODER is a transformer's name or folder, and ENCODER_DIM its hidden size.
local data = std.strReplace(std.thisFile, 'lstm_detector.jsonnet', '../fixtures/train.jsonl');
// The mismatched pair splits each morpheme itself, and averages its subwords.
local transformer = { type: 'pretrained_transformer_mismatched', model_name: std.extVar('ENCODER'), max_length: 256 };
local state_dim = 32;

local lstm(input_dim) = { type: 'lstm', input_size: input_dim, hidden_size: state_dim / 2, bidirectional: true };

{
  include_in_archive: ['korcoref'],
  dataset_reader: { type: 'korcoref', by_sentence: true, token_indexers: { tokens: transformer } },
  train_data_path: data,
  model: {
    type: 'korcoref_detector',
    embedder: { token_embedders: { tokens: transformer { train_parameters: false } } },
    encoder: lstm(std.parseInt(std.extVar('ENCODER_DIM'))),
    decoder: lstm(state_dim),
    scorer: { type: 'korcoref_biaffine', hidden_dim: state_dim },
    point_everywhere: false,
  },
  data_loader: { batch_size: 10, shuffle: true },
  trainer: { num_epochs: 20, optimizer: { type: 'adam', lr: 0.02 } },
}
