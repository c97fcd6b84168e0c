// c2f-coref (Lee et al. 2018). It needs allennlp-models.
(import 'baselines.libsonnet').c2f
