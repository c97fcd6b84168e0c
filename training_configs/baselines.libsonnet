// The baselines' recipes. As in korcoref.libsonnet, hidden fields (::) are the settings.
local korcoref = import 'korcoref.libsonnet';
local corpus_name = std.extVar('KORCOREF_CORPUS');

{
  // Nothing is learned, so training only packs an archive. `allennlp evaluate` scores it.
  rules(model):: {
    local config = self,

    corpus:: korcoref.corpus(corpus_name),
    reader_options:: {},

    include_in_archive: ['korcoref'],
    dataset_reader: config.validation_dataset_reader { max_instances: 1 },
    validation_dataset_reader: {
      type: 'korcoref_passages',
      dependency_tagger: { type: 'korcoref_dependencies' },
      entity_tagger: { type: 'korcoref_entities' },
    } + config.reader_options,
    train_data_path: config.corpus.train,
    model: { type: model },
    data_loader: { batch_size: 8 },
    trainer: { type: 'no_op' },
  },

  // Morpheme vectors, a CNN over syllables and the input features, in place of a pretrained encoder.
  morphemes:: korcoref.transformer {
    local config = self,
    local has(feature) = std.member(config.features, feature),
    local widths = [1, 2, 3],

    // The bundled entity tagger was trained on KONNE, so there it would hand over the answer.
    features:: ['word', 'morp', 'dep'] + if corpus_name == 'nested' then [] else ['ner'],
    feature_dim:: 16,
    embedding_dim:: 64,
    syllable_dim:: 32,
    // For each width of the CNN.
    filters:: 32,
    // For each direction of the LSTM.
    hidden_dim:: 100,
    layers:: 1,
    dropout:: 0.3,
    lr:: 2e-3,
    embedded_dim:: config.embedding_dim + std.length(widths) * config.filters
                   + std.length(config.features) * config.feature_dim,

    reader:: std.prune({
      dependency_tagger: korcoref.optional(has('dep'), { type: 'korcoref_dependencies' }),
      entity_tagger: korcoref.optional(has('ner'), { type: 'korcoref_entities' }),
      token_indexers: {
        tokens: { type: 'korcoref_tagged_morpheme' },
        syllables: { type: 'characters', namespace: 'syllables', min_padding_length: std.length(widths) },
      } + { [name]: { type: 'korcoref_' + name } for name in config.features },
    }) + config.reader_options,

    embedder:: { token_embedders: {
      tokens: { type: 'embedding', embedding_dim: config.embedding_dim },
      syllables: {
        type: 'character_encoding',
        embedding: { embedding_dim: config.syllable_dim, vocab_namespace: 'syllables' },
        encoder: {
          type: 'cnn',
          embedding_dim: config.syllable_dim,
          num_filters: config.filters,
          ngram_filter_sizes: widths,
          conv_layer_activation: 'tanh',
        },
      },
    } + {
      [name]: { type: 'embedding', embedding_dim: config.feature_dim, vocab_namespace: 'korcoref_' + name }
      for name in config.features
    } },

    lstm:: {
      type: 'lstm',
      input_size: config.embedded_dim,
      hidden_size: config.hidden_dim,
      num_layers: config.layers,
      dropout: if config.layers > 1 then config.dropout else 0,
      bidirectional: true,
    },

    // Morphemes and syllables seen once train the unknown one's vector.
    vocabulary: { min_count: { tokens: 2, syllables: 2 } },
    model+: { initializer: { regexes: [
      ['token_embedder_[a-z_]+\\.weight', { type: 'normal', std: 0.3 }],
      ['syllables._embedding', { type: 'normal', std: 1.0 }],
    ] } },
    trainer+: {
      grad_norm: 5.0,
      optimizer+: { parameter_groups: [] },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 30 },
    },
  },

  // Park et al. 2017, Table 12.
  crf:: $.morphemes {
    local config = self,

    reader_options+:: { type: 'korcoref_tags', by_sentence: true },
    epochs:: { wiki: 14, nested: 8, fiction: 3 }[corpus_name],
    batch_size:: 16,
    lr:: 5e-3,
    dropout:: 0.35,
    model+: { type: 'korcoref_crf', embedder: config.embedder, encoder: config.lstm, dropout: config.dropout },
    trainer+: { validation_metric: ['+mention_exact', '+mention_eojeol'] },
  },

  // The `coref` model of allennlp-models, sized for a small corpus and one CPU core.
  // Add it to a recipe that has a reader, an embedder and a `context_layer`.
  span_ranking:: {
    local config = self,
    local feature_size = 20,
    local span_dim = 2 * config.context_dim + config.embedded_dim + feature_size,
    local feedforward(input_dim) = {
      input_dim: input_dim,
      num_layers: 2,
      hidden_dims: config.feedforward_dim,
      activations: 'relu',
      dropout: 0.2,
    },

    context_dim:: 2 * config.hidden_dim,
    max_span_width:: 12,
    // Only spans from a plausible first morpheme to a candidate noun.
    noun_phrases:: true,
    spans_per_word:: 0.25,
    max_antecedents:: 24,
    coarse_to_fine:: true,
    inference_order:: 2,
    feedforward_dim:: 128,
    // The weight of a loss on the mention scorer. The papers have none.
    mention_loss:: 1.0,
    similarity:: 0.05,
    // The coarse scorer multiplies two long vectors, so at the others' rate it diverges.
    coarse_lr:: config.lr / 30,
    batch_size:: 1,

    coref:: {
      type: 'coref',
      context_layer: config.context_layer,
      mention_feedforward: feedforward(span_dim),
      antecedent_feedforward: feedforward(3 * span_dim + feature_size),
      feature_size: feature_size,
      max_span_width: config.max_span_width,
      spans_per_word: config.spans_per_word,
      max_antecedents: config.max_antecedents,
      coarse_to_fine: config.coarse_to_fine,
      inference_order: config.inference_order,
      lexical_dropout: config.dropout,
    },

    reader+:: { type: 'korcoref_spans', max_span_width: config.max_span_width, noun_phrases: config.noun_phrases },
    model+: {
      type: 'korcoref_span_ranker',
      embedder: config.embedder,
      ranker: config.coref,
      mention_loss: config.mention_loss,
      similarity: korcoref.optional(config.coarse_to_fine, config.similarity),
      link_threshold: 0.4,
    },
    data_loader+: { batch_sampler+: { sorting_keys: ['text'] } },
    trainer+: { optimizer+: {
      parameter_groups+: if config.coarse_to_fine then [[['coarse2fine'], { lr: config.coarse_lr }]] else [],
    } },
  },

  // Lee et al. 2018.
  c2f:: $.morphemes + $.span_ranking + {
    hidden_dim:: 64,
    context_layer:: self.lstm,
    epochs:: if corpus_name == 'wiki' then 14 else 3,
  },

  // Lee et al. 2017: first order, and the nearest antecedents.
  e2e:: $.c2f {
    coarse_to_fine:: false,
    inference_order:: 1,
    max_antecedents:: 64,
  },

  // Joshi et al. 2019, on the encoder of cpu.jsonnet and the features of Park 2023.
  // It is first order, which leaves time for more epochs.
  bert_coref:: korcoref.transformer + korcoref.tuned + korcoref.small + $.span_ranking + {
    hidden_dim:: 128,
    dropout:: 0.2,
    context_layer:: korcoref.bisru(self.embedded_dim, self.hidden_dim, 1, 0),
    max_span_width:: 14,
    spans_per_word:: 0.2,
    inference_order:: 1,
    similarity:: 0.02,
    epochs:: if corpus_name == 'wiki' then 7 else 2,
  },
}
