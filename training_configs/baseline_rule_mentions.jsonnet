// Rule-based mention detection (Park et al. 2017, Table 12).
(import 'baselines.libsonnet').rules('korcoref_rule_mentions')
