// The stock `coref` model of allennlp-models, with our reader, feature indexers, biSRU and
// hierarchical encoder inside it. This works with `allennlp train` and `allennlp evaluate`.
// Its own predictor is for English: to predict, use training_configs/baseline_c2f.jsonnet.
local features = ['word', 'morp', 'dep', 'ner', 'head_distance'];
local embedding_dim = 64, feature_dim = 16, hidden_dim = 32, feature_size = 20, max_span_width = 12;

local embedded_dim = embedding_dim + feature_dim * std.length(features);
// Each word's state has two directions, and its sentence's state is appended.
local span_dim = 2 * (4 * hidden_dim) + embedded_dim + feature_size;

local bisru(input_dim) = { type: 'korcoref_bisru', input_dim: input_dim, hidden_dim: hidden_dim };
local feedforward(input_dim) = { input_dim: input_dim, num_layers: 2, hidden_dims: 100, activations: 'relu', dropout: 0.2 };

{
  include_in_archive: ['korcoref'],
  dataset_reader: {
    type: 'korcoref_spans',
    stock_fields: true,
    max_span_width: max_span_width,
    noun_phrases: true,
    dependency_tagger: { type: 'korcoref_dependencies' },
    entity_tagger: { type: 'korcoref_entities' },
    token_indexers: { tokens: { type: 'single_id' } } + { [name]: { type: 'korcoref_' + name } for name in features },
  },
  train_data_path: std.extVar('KORCOREF_DATA') + '/ecmt/train.conllu',
  validation_data_path: std.extVar('KORCOREF_DATA') + '/ecmt/dev.conllu',
  model: {
    type: 'coref',
    text_field_embedder: { token_embedders: { tokens: { type: 'embedding', embedding_dim: embedding_dim } } + {
      [name]: { type: 'embedding', embedding_dim: feature_dim, vocab_namespace: 'korcoref_' + name }
      for name in features
    } },
    context_layer: {
      type: 'korcoref_hierarchical',
      word_encoder: bisru(embedded_dim),
      sentence_encoder: bisru(2 * hidden_dim),
      append_sentence_states: true,
    },
    mention_feedforward: feedforward(span_dim),
    antecedent_feedforward: feedforward(3 * span_dim + feature_size),
    feature_size: feature_size,
    max_span_width: max_span_width,
    spans_per_word: 0.4,
    max_antecedents: 50,
  },
  data_loader: { batch_size: 1, shuffle: true },
  trainer: { num_epochs: 20, grad_norm: 5.0, validation_metric: '+coref_f1', optimizer: { type: 'adam', lr: 1e-3 } },
}
