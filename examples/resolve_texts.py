"""python examples/resolve_texts.py [ARCHIVE]"""

import sys

from korcoref_allennlp import Resolver

resolver = Resolver.load(*sys.argv[1:2])

document = resolver("장영실은 조선의 과학자이다. 그는 자격루를 만들었다.", dtype="wiki")
for entity, cluster in zip(document.entities, document.clusters, strict=True):
    print(entity.name, [document.text[start:end] for start, end in cluster])

stories = ["솔이는 자기 연을 날렸다. 그녀는 울상을 지었다.", "어부가 병을 건졌다. 그는 웃었다."]
for document in resolver.stream(stories, dtype="fiction"):
    print(document.resolved)
