"""A field for our own objects, which `allennlp evaluate` must not try to write as JSON."""

from typing import Any

from allennlp.data.fields import MetadataField


class _Batch:
    """Not a list, whose items AllenNLP would look into."""

    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __getitem__(self, index: int) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def to_json(self) -> None:
        return None


class ObjectField(MetadataField):
    __slots__ = ()

    def batch_tensors(self, tensor_list: list[Any]) -> Any:
        return _Batch(tensor_list)
