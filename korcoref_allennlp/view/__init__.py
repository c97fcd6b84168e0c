"""Documents as HTML that needs no other file: a page, a comparison, or a piece of a notebook."""

from korcoref_allennlp.view.comparison import write_comparison
from korcoref_allennlp.view.page import fragment, render_page, write_page

__all__ = ["fragment", "render_page", "write_comparison", "write_page"]
