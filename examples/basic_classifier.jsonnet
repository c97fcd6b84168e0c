// AllenNLP's own classifier and reader, with our tokenizer, feature indexers, biSRU and
// hierarchical encoder. It tells weather from sport.
local data = std.strReplace(std.thisFile, 'basic_classifier.jsonnet', 'data/topics.jsonl');
local features = ['word', 'morp', 'dep', 'ner', 'head_distance'];
local embedding_dim = 16, feature_dim = 4, hidden_dim = 16;

local bisru(input_dim) = { type: 'korcoref_bisru', input_dim: input_dim, hidden_dim: hidden_dim };

{
  // The taggers travel inside the archive.
  include_in_archive: ['korcoref'],
  dataset_reader: {
    type: 'text_classification_json',
    tokenizer: {
      type: 'korcoref_kiwi',
      dependency_tagger: { type: 'korcoref_dependencies' },
      entity_tagger: { type: 'korcoref_entities' },
    },
    token_indexers: { tokens: { type: 'single_id' } } + { [name]: { type: 'korcoref_' + name } for name in features },
  },
  train_data_path: data,
  model: {
    type: 'basic_classifier',
    text_field_embedder: { token_embedders: { tokens: { type: 'embedding', embedding_dim: embedding_dim } } + {
      [name]: { type: 'embedding', embedding_dim: feature_dim, vocab_namespace: 'korcoref_' + name }
      for name in features
    } },
    seq2seq_encoder: {
      type: 'korcoref_hierarchical',
      word_encoder: bisru(embedding_dim + feature_dim * std.length(features)),
      sentence_encoder: bisru(2 * hidden_dim),
      append_sentence_states: true,
      segment_length: 8,
    },
    // Each word's state has two directions, and its segment's state is appended.
    seq2vec_encoder: { type: 'bag_of_embeddings', embedding_dim: 4 * hidden_dim, averaged: true },
  },
  data_loader: { batch_size: 3, shuffle: true },
  trainer: { num_epochs: 15, optimizer: { type: 'adam', lr: 0.02 } },
}
