// bert-coref (Joshi et al. 2019) on the encoder of cpu.jsonnet. It needs allennlp-models.
(import 'baselines.libsonnet').bert_coref
