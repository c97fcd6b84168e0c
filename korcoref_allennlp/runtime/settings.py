"""What `korcoref export` writes into an archive, for the ONNX back end to read.

`SETTINGS` spells out the reader's and the decoder's settings, defaults included. The graphs hold no
weights. `SETTINGS` lists each one's as `NAME:FORM`, where the form is one of these.
`NAME/I/N` is the transpose of every Nth column from I on, as an SRU interleaves its matrices.
"""

FOLDER = "onnx/"
SETTINGS = f"{FOLDER}settings.json"

# The weight's values; its transpose; the stored int8 rows and their scales.
VALUES, TRANSPOSED, ROWS, ROW_SCALES = "values", "transposed", "rows", "row_scales"
# For int8: the transpose as small integers, and each of its columns' scale.
INTEGERS, SCALES = "integers", "scales"


def graph_file(name: str, precision: str) -> str:
    return f"{FOLDER}{name}.{precision}.onnx"
