// AllenNLP's own tagger and reader, with our biSRU and hierarchical encoder. It tags names.
// That reader gives bare words, so only the feature indexers that need no analysis fit here.
local data = std.strReplace(std.thisFile, 'simple_tagger.jsonnet', 'data/names.tsv');
local embedding_dim = 16, feature_dim = 4, hidden_dim = 16;

local bisru(input_dim) = { type: 'korcoref_bisru', input_dim: input_dim, hidden_dim: hidden_dim };
local feature(name) = { type: 'embedding', embedding_dim: feature_dim, vocab_namespace: 'korcoref_' + name };

{
  dataset_reader: {
    type: 'sequence_tagging',
    word_tag_delimiter: '/',
    token_indexers: {
      tokens: { type: 'single_id' },
      word: { type: 'korcoref_word' },
      dtype: { type: 'korcoref_dtype', dtype: 'fiction' },
    },
  },
  train_data_path: data,
  model: {
    type: 'simple_tagger',
    text_field_embedder: { token_embedders: {
      tokens: { type: 'embedding', embedding_dim: embedding_dim },
      word: feature('word'),
      dtype: feature('dtype'),
    } },
    encoder: {
      type: 'korcoref_hierarchical',
      word_encoder: bisru(embedding_dim + 2 * feature_dim),
      sentence_encoder: bisru(2 * hidden_dim),
      // The reader marks no sentence ends, so every four words stand for a sentence.
      append_sentence_states: true,
      segment_length: 4,
    },
  },
  data_loader: { batch_size: 3, shuffle: true },
  trainer: { num_epochs: 15, optimizer: { type: 'adam', lr: 0.02 } },
}
