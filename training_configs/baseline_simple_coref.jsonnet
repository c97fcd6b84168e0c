// simple-coref: our pointer model without the sentence level.
(import 'cpu.jsonnet') { sentence_module:: false, two_sentences:: false }
