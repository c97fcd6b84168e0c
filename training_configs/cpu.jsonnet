// Our default model on a small encoder. It trains on two CPU cores within an hour.
local korcoref = import 'korcoref.libsonnet';

korcoref.default + korcoref.small + korcoref.budget + {
  epochs:: if self.large_corpus then 2 else if self.two_sentences then 5 else 10,
}
