// The default model on NIKL's coreference corpus in KORCOREF_DATA/nikl, split 8:1:1 by document.
local korcoref = import 'korcoref.libsonnet';

korcoref.default {
  corpus:: {
    [split]: { path: korcoref.corpus_file('nikl'), format: 'nikl', split: split, seed: 0 }
    for split in ['train', 'dev']
  },
}
