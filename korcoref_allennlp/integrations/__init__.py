"""Other pipelines: spaCy and Ray. Every module here imports without Ray and without torch."""
