"""From a folder of .txt articles to chunks that stand alone: python chunk_articles.py FOLDER

It needs langchain-core. A text splitter's `split_text` can take the place of `paragraphs`.
"""

import json
import sys
from pathlib import Path

from langchain_core.documents import Document

from korcoref_allennlp.integrations.langchain import CoreferenceTransformer


def paragraphs(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


articles = [
    Document(path.read_text("utf-8-sig"), metadata={"source": path.name})
    for path in sorted(Path(sys.argv[1]).glob("*.txt"))
]
transformer = CoreferenceTransformer(split=paragraphs, rewrite="all")
for chunk in transformer.transform_documents(articles):
    print(json.dumps({"text": chunk.page_content, **chunk.metadata}, ensure_ascii=False))
