// Our default model on a small encoder. It trains on two CPU cores within an hour.
local korcoref = import 'korcoref.libsonnet';

korcoref.default + korcoref.small + {
  local train = self.corpus.train,
  local novels = std.isObject(train) && ({ format: null } + train).format == 'koconovel',

  // Also reads each pair of sentences as a document (Park 2023, section 5.1). That makes an epoch
  // nearly three times as long, which is too long for the novels.
  two_sentences:: !novels,
  augmentation+:: if self.two_sentences then { two_sentences: true } else {},
  epochs:: if novels then 2 else if self.two_sentences then 5 else 10,
}
