// Park 2023, section 4.3, on multilingual BERT.
local korcoref = import 'korcoref.libsonnet';

korcoref.paper {
  encoder:: korcoref.encoders.mbert,
}
