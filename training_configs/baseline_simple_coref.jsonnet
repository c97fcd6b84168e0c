// simple-coref: our pointer model without the sentence level.
(import 'cpu.jsonnet') { sentence_module:: false }
