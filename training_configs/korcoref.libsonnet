// What the configs share. Each recipe is an object whose hidden fields (::) are its settings, and
// every dimension follows from them. A config is a recipe plus the settings that it changes.
local optional(condition, value) = if condition then value else null;
local corpus_file(name) = std.extVar('KORCOREF_DATA') + '/' + name;
local modern_file(name) = { path: std.extVar('KORCOREF_MODERN') + '/' + name + '.jsonl' };

// Jsonnet would ignore a misspelled setting. A config may have hidden fields of its own, so only
// one that is a letter away from a setting, or is another common name for one, is refused.
local settings = [
  'activations', 'all_morphemes', 'augmentation', 'batch_size', 'biaffine_dim', 'corpus', 'criterion',
  'dropout', 'embedding_dim', 'encoder', 'encoder_lr', 'encoder_options', 'epochs', 'feature_dim',
  'features', 'hidden_dim', 'hidden_dims', 'layers', 'lr', 'max_pieces', 'optimizer', 'pretrained_file',
  'reader_options', 'scorer', 'seed', 'sentence_module', 'surface', 'two_sentences', 'upper_layers', 'window',
];
local derived = ['embedded_dim', 'embedder', 'reader', 'word_encoder'];
local synonyms = { learning_rate: 'lr', num_epochs: 'epochs', n_epochs: 'epochs', num_layers: 'layers' };
local near(name) = [name] + if std.length(name) < 4 then [] else
  [std.substr(name, 0, i) + std.substr(name, i + 1, 99) for i in std.range(0, std.length(name) - 1)];
// Jsonnet repeats an assertion often, so these are tables, which it builds once.
local meant = std.foldl(function(table, s) table + { [n]: s for n in std.set(near(s)) }, settings, synonyms);
local known = { [name]: true for name in settings + derived };
local checked = {
  local wrong = [
    [name, meant[variant]]
    for name in std.objectFieldsAll(self)
    if !(name in known) && !std.objectHasEx(self, name, false)
    for variant in near(std.asciiLower(name))
    if variant in meant
  ],
  assert wrong == [] : 'there is no setting %s: did you mean %s?' % wrong[0],
};

{
  optional:: optional,
  corpus_file:: corpus_file,
  modern_file:: modern_file,

  // KORCOREF_CORPUS chooses among these.
  corpus(name)::
    local splits(pattern, options={}) = {
      [split]: { path: corpus_file(pattern % split) } + options
      for split in ['train', 'dev', 'test']
    };
    {
      wiki: splits('ecmt/%s.conllu', { dtype: 'wiki' }),
      fiction: splits('koconovel/%s', { format: 'koconovel' }),
      nested: splits('konne/%s.jsonl', { format: 'doccano' }),
      // What `python -m corpus FOLDER` wrote, with about as many documents as Park 2023 had.
      modern: { train: [modern_file('train'), modern_file('written-train')], dev: modern_file('dev'), test: modern_file('test') },
      // Your own English mentions, for Table 13 of Park et al. 2017.
      english: splits('english/%s.jsonl'),
    }[name],

  encoders:: {
    minilm: { name: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2', dim: 384 },
    mbert: { name: 'google-bert/bert-base-multilingual-cased', dim: 768 },
    xlmr: { name: 'FacebookAI/xlm-roberta-base', dim: 768 },
    koelectra: { name: 'monologg/koelectra-base-v3-discriminator', dim: 768 },
    // A folder with config.json, pytorch_model.bin and the vocabulary file.
    korbert(folder): { name: folder, dim: 768, vocabulary: folder + '/vocab.korean_morp.list' },
  },

  bisru(input_dim, hidden_dim, layers, dropout):: {
    type: 'korcoref_bisru',
    input_dim: input_dim,
    hidden_dim: hidden_dim,
    num_layers: layers,
    dropout: dropout,
  },

  // A pretrained encoder and the input features, with their reader and trainer.
  transformer:: checked {
    local config = self,
    local has(feature) = std.member(config.features, feature),
    local korbert = std.objectHas(config.encoder, 'vocabulary'),

    corpus:: $.corpus(std.extVar('KORCOREF_CORPUS')),
    encoder:: error 'choose an encoder',
    features:: ['word', 'morp', 'dep', 'ner', 'dtype', 'head_distance'],
    feature_dim:: 100,
    window:: 430,
    surface:: false,
    max_pieces:: null,
    // Options of the korcoref_transformer embedder, of the reader, and of the training corpus.
    encoder_options:: {},
    reader_options:: {},
    augmentation:: {},
    epochs:: 70,
    batch_size:: 10,
    encoder_lr:: 5e-5,
    lr:: 5e-5,
    seed:: 13,
    embedded_dim:: config.encoder.dim + config.feature_dim * std.length(config.features),

    reader:: std.prune({
      type: 'korcoref',
      subwords:
        if korbert then { type: 'korcoref_korbert', vocabulary_file: config.encoder.vocabulary }
        else {
          type: 'korcoref_plain',
          model_name: config.encoder.name,
          surface: config.surface,
          max_pieces: ({ max_pieces: config.max_pieces } + config.encoder_options).max_pieces,
        },
      dependency_tagger: optional(has('dep') || has('sieves'), { type: 'korcoref_dependencies' }),
      entity_tagger: optional(has('ner') || has('sieves'), { type: 'korcoref_entities' }),
      token_indexers: { subwords: { type: 'korcoref_subwords' } } + {
        // KorBERT's subwords carry their part of speech.
        [name]: { type: 'korcoref_' + name, with_tag: optional(name == 'morp', !korbert) }
        for name in config.features
      },
    }) + config.reader_options,

    embedder:: {
      token_embedders: {
        subwords: std.prune({
          type: 'korcoref_transformer',
          model_name: config.encoder.name,
          window: config.window,
          max_pieces: config.max_pieces,
        }) + config.encoder_options,
      } + {
        [name]: { type: 'embedding', embedding_dim: config.feature_dim, vocab_namespace: 'korcoref_' + name }
        for name in config.features
      },
    },

    random_seed: config.seed,
    numpy_seed: config.seed,
    pytorch_seed: config.seed,
    include_in_archive: ['korcoref'],
    dataset_reader: { corpus: config.augmentation } + config.reader + {
      corpus: config.augmentation + super.corpus,
    },
    validation_dataset_reader: config.reader,
    train_data_path: config.corpus.train,
    validation_data_path: config.corpus.dev,
    datasets_for_vocab_creation: ['train'],
    data_loader: {
      batch_sampler: { type: 'bucket', batch_size: config.batch_size, sorting_keys: ['tokens'] },
    },
    trainer: {
      num_epochs: config.epochs,
      validation_metric: '+conll',
      checkpointer: { keep_most_recent_by_count: 1 },
      optimizer: {
        type: 'adamw',
        lr: config.lr,
        weight_decay: 0.01,
        parameter_groups: [[['transformer'], { lr: config.encoder_lr }]],
      },
    },
  },

  // Our way to fine-tune: text as the encoder knows it, and a faster rate for the new layers.
  tuned:: {
    feature_dim:: 24,
    window:: 256,
    surface:: true,
    encoder_options+:: { margin: 16 },
    augmentation+:: { hide_dtype: 0.2 },
    epochs:: 20,
    batch_size:: 2,
    encoder_lr:: 3e-5,
    lr:: 1e-3,
    // Unit-sized feature vectors would drown the encoder's, and be slow to move.
    model+: { initializer: { regexes: [['token_embedder_(?!subwords).*weight', { type: 'normal', std: 0.3 }]] } },
    trainer+: {
      grad_norm: 1.0,
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
    },
  },

  // An encoder cut down for two CPU cores.
  small:: {
    encoder:: $.encoders.minilm,
    max_pieces:: 20000,
    window:: 160,
    encoder_options+:: {
      margin: 12,
      layers: 8,
      frozen_layers: 2,
      training_precision: 'auto',
      // On a CPU, plain attention without dropout trains fastest.
      config_overrides: { attention_probs_dropout_prob: 0.0, attn_implementation: 'eager' },
    },
    batch_size:: 1,
    encoder_lr:: 1e-4,
  },

  // Park 2023, with the settings of section 4.3.
  paper:: $.transformer {
    local config = self,
    local state_dim = 2 * config.hidden_dim,
    local rnn(input_dim, layers=config.layers) = $.bisru(input_dim, config.hidden_dim, layers, config.dropout),

    hidden_dim:: 400,
    layers:: 2,
    // The depth of the sentence encoder, the decoder and the self-matching layer.
    upper_layers:: config.layers,
    biaffine_dim:: 50,
    dropout:: 0.1,
    sentence_module:: true,
    word_encoder:: rnn(config.embedded_dim),

    model: {
      type: 'korcoref_coreference',
      embedder: config.embedder,
      encoder: if !config.sentence_module then config.word_encoder else {
        type: 'korcoref_hierarchical',
        word_encoder: config.word_encoder,
        sentence_encoder: rnn(state_dim, config.upper_layers),
      },
      decoder: rnn(state_dim, config.upper_layers),
      self_matching: { type: 'korcoref_self_matching', encoder: rnn(2 * state_dim, config.upper_layers) },
      scorer: { type: 'korcoref_biaffine', hidden_dim: config.biaffine_dim },
      loss_weights: [9, 1, 1],
      dropout: config.dropout,
    },
  },

  // The paper's model with our additions.
  default:: $.paper + $.tuned + {
    encoder:: $.encoders.koelectra,
    features+:: ['sieves'],
    hidden_dim:: 192,
    upper_layers:: 1,
    biaffine_dim:: 200,
    dropout:: 0.2,
    model+: {
      loss_weights: [1, 1, 0.2],
      point_everywhere: false,
      all_antecedents: true,
      residual: true,
      additions: {
        pair_features: true,
        bilinear_dim: 128,
        mention_scores: true,
        reranker: { hidden_dim: 128, antecedents: 24, dropout: 0.1 },
      },
      clustering: { link_threshold: 0.25, mention_threshold: 0.3 },
    },
  },

  // For `default`: version 2 of the features, which finds omitted subjects too.
  modern:: {
    reader_options+:: { feature_version: 2, reference_weight: 2.5 },
    validation_dataset_reader+: { whole_documents: true },
    trainer+: { validation_metric: ['+conll', '+edits', '+subject_edits'] },
    model+: { feature_version: 2, clustering+: { link_threshold: 0.35, subject_threshold: 0.4 } },
  },

  // Park et al. 2017, with the best settings of Tables 4 to 10.
  published_detector:: checked {
    local config = self,

    corpus:: $.corpus(std.extVar('KORCOREF_CORPUS')),
    criterion:: 'Md3',
    all_morphemes:: true,
    scorer:: 'concat2',
    // Of the recurrent layers, and of the attention layer: 'tanh', 'sigmoid' or 'relu'.
    activations:: ['tanh', 'tanh'],
    // 'momentum' or 'rmsprop'
    optimizer:: 'momentum',
    dropout:: 0.1,
    embedding_dim:: 50,
    // A file of "morpheme/POS value value ..." lines, if you have one.
    pretrained_file:: null,
    // Of the encoder's two directions together, and of the decoder.
    hidden_dims:: [200, 100],
    epochs:: 40,
    seed:: 13,

    local gru(input_dim, hidden_dim, bidirectional) = {
      input_size: input_dim,
      hidden_size: hidden_dim,
      bidirectional: bidirectional,
    } + if config.activations[0] == 'tanh' then { type: 'gru' }
    else { type: 'korcoref_gru', activation: config.activations[0] },

    random_seed: config.seed,
    numpy_seed: config.seed,
    pytorch_seed: config.seed,
    include_in_archive: ['korcoref'],
    dataset_reader: {
      type: 'korcoref',
      by_sentence: true,
      criterion: config.criterion,
      all_morphemes: config.all_morphemes,
      token_indexers: { tokens: { type: 'korcoref_tagged_morpheme' } },
    },
    train_data_path: config.corpus.train,
    validation_data_path: config.corpus.dev,
    datasets_for_vocab_creation: ['train'],
    // Morphemes seen once train the unknown one's vector.
    vocabulary: { min_count: { tokens: 2 } } + if config.pretrained_file == null then {} else {
      pretrained_files: { tokens: config.pretrained_file },
      min_pretrained_embeddings: { tokens: 100000 },
    },
    model: {
      type: 'korcoref_detector',
      embedder: { token_embedders: { tokens: std.prune({
        type: 'embedding',
        embedding_dim: config.embedding_dim,
        pretrained_file: config.pretrained_file,
      }) } },
      encoder: gru(config.embedding_dim, config.hidden_dims[0] / 2, true),
      decoder: gru(config.hidden_dims[0], config.hidden_dims[1], false),
      scorer: {
        type: 'korcoref_' + config.scorer,
        hidden_dim: config.hidden_dims[1],
        activation: config.activations[1],
      },
      dropout: config.dropout,
      initializer: { regexes: if config.pretrained_file != null then [] else [
        ['token_embedder_tokens.weight', { type: 'normal', std: 0.5 }],
      ] },
    },
    data_loader: { batch_sampler: { type: 'bucket', batch_size: 8, sorting_keys: ['tokens'] } },
    trainer: {
      num_epochs: config.epochs,
      patience: 6,
      validation_metric: '+mention_eojeol',
      grad_norm: 5.0,
      checkpointer: { keep_most_recent_by_count: 1 },
      optimizer: {
        momentum: { type: 'sgd', lr: 0.05, momentum: 0.9 },
        // The paper's one rate, 0.05, is far too high for RMSprop.
        rmsprop: { type: 'rmsprop', lr: 0.002 },
      }[config.optimizer],
      learning_rate_scheduler: { type: 'korcoref_halving', patience: 2 },
    },
  },

  // Our detector: a pretrained encoder, and several starts for one head.
  detector:: $.transformer + $.tuned + {
    local config = self,
    local state_dim = 2 * config.hidden_dim,

    encoder:: $.encoders.koelectra,
    hidden_dim:: 192,
    dropout:: 0.2,
    reader_options+:: { all_morphemes: true, by_sentence: true },
    batch_size:: 12,
    model+: {
      type: 'korcoref_detector',
      embedder: config.embedder,
      encoder: $.bisru(config.embedded_dim, config.hidden_dim, 2, config.dropout),
      decoder: { type: 'pass_through', input_dim: state_dim },
      scorer: { type: 'korcoref_biaffine', hidden_dim: 200, dropout: 0.1 },
      dropout: config.dropout,
      point_everywhere: false,
      several_starts: true,
      mention_threshold: 0.4,
    },
    trainer+: { validation_metric: ['+mention_exact', '+mention_eojeol'] },
  },
}
