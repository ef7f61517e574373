"""How large a data file may be. All are far above real use, and listed in docs/files.md."""

MAX_BYTES = 256 * 2**20  # on disk, and again once decompressed
MAX_ROWS = 2_000_000
MAX_LINE = 100_000  # characters in a line of a delimited file, a sentence or a program
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000  # cells of a table, or values in JSON
MAX_YAML_VALUES = 1_000_000
MAX_DEPTH = 100  # nesting of JSON and YAML
