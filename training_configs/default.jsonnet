// What we recommend: the paper's model with our additions, on KoELECTRA. Use a GPU.
(import 'korcoref.libsonnet').default
