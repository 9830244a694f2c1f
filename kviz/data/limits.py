"""How large a file may be."""

from kviz.errors import KvizError

MEGABYTE = 2**20
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 12_000_000  # more than a text file can hold, but sparse and packed formats can


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large."""
    if rows > MAX_ROWS:
        raise too_many_rows()
    if columns > MAX_COLUMNS:
        raise KvizError(f"The table has more than {MAX_COLUMNS:,} columns. Keep only those that you need.")
    if rows * columns > MAX_CELLS:
        raise KvizError(f"The table has more than {MAX_CELLS:,} cells. Keep fewer rows or columns.")


def too_many_rows() -> KvizError:
    return KvizError(f"The table has more than {MAX_ROWS:,} rows. Save a sample of them.")


def check_unpacked(size: int) -> None:
    """Refuse a packed file that holds too many bytes."""
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise KvizError(f"The file unpacks to more than {limit} MB. Save only the table that you need.")
