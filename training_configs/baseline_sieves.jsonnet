// The multi-sieve resolver, over the rules' mentions or given ones.
(import 'baselines.libsonnet').rules('korcoref_sieves')
