// Our mention detector on a small encoder, for two CPU cores.
local korcoref = import 'korcoref.libsonnet';
local nested = std.extVar('KORCOREF_CORPUS') == 'nested';

korcoref.detector + korcoref.small + {
  // The bundled entity tagger was trained on KONNE, so there it would hand over the answer.
  features:: ['word', 'morp', 'dep'] + if nested then [] else ['ner', 'sieves'],
  batch_size:: 12,
  epochs:: if nested then 9 else 8,
}
