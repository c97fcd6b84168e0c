// Park 2023, section 4.3, on KoELECTRA.
local korcoref = import 'korcoref.libsonnet';

korcoref.paper {
  encoder:: korcoref.encoders.koelectra,
  window:: 440,
}
