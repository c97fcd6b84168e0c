// The BiLSTM-CRF tagger of outermost mentions (Park et al. 2017, Table 12).
(import 'baselines.libsonnet').crf
