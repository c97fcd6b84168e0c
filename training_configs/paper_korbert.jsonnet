// Park 2023, section 4.3, on ETRI's morpheme KorBERT in the folder KORBERT.
local korcoref = import 'korcoref.libsonnet';

korcoref.paper {
  encoder:: korcoref.encoders.korbert(std.extVar('KORBERT')),
}
