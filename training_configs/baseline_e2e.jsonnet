// e2e-coref (Lee et al. 2017). It needs allennlp-models.
(import 'baselines.libsonnet').e2e
