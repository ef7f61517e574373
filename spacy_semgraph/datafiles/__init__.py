"""Read sentence/program pairs and catalogs from files as people save them."""

from .reader import read_catalog, read_table, read_text
from .table import MODEL_WRITTEN, Provenance, ReadOptions, Row, Table
