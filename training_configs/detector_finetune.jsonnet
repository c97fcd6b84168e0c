// Table 11 of Park et al. 2017: goes on training the detector in KORCOREF_ARCHIVE at higher dropout.
local archive = std.extVar('KORCOREF_ARCHIVE');

(import 'korcoref.libsonnet').published_detector {
  dropout:: 0.5,
  vocabulary: { type: 'from_files', directory: archive },
  model+: { initial_weights: archive },
}
