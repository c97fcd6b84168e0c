// The mention detector of Park et al. 2017, as published.
(import 'korcoref.libsonnet').published_detector
