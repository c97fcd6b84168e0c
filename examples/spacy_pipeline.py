"""python examples/spacy_pipeline.py [ARCHIVE]"""

import sys

import spacy

nlp = spacy.blank("xx")
nlp.add_pipe("korcoref", config={"archive": sys.argv[1] if sys.argv[1:] else None, "dtype": "wiki"})

doc = nlp("장영실은 조선의 과학자이다. 그는 자격루를 만들었다.")
for key, cluster in doc.spans.items():
    print(key, cluster.attrs["name"], [span.text for span in cluster])
print(doc._.coref_resolved)
