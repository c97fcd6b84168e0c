// simple-coref, trained on two-sentence documents as well (Park 2023, section 5.1).
(import 'baseline_simple_coref.jsonnet') { two_sentences:: true }
