"""An Excel workbook's sheets, each as the CSV that it would be saved as."""

import csv
import io
import re
import warnings
from datetime import datetime, time
from functools import lru_cache

from clickgate.common.errors import Refused


@lru_cache(maxsize=1)
def sheets_of(origin: str, workbook: bytes) -> dict[str, bytes]:
    """By name, without the empty and the hidden ones."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in openpyxl.load_workbook(io.BytesIO(workbook), True, data_only=True):
                # The size that a sheet states may be wrong.
                sheet.reset_dimensions()
                rows = [list(map(_text, row)) for row in sheet.values]
                if sheet.sheet_state == "visible" and any(map(any, rows)):
                    sheets[sheet.title] = _as_csv(rows)
            return sheets
    # It raises whatever its zip and XML readers do.
    except Exception as error:
        raise Refused(
            f"{origin}: not a whole .xlsx workbook, or it has a password ({error})."
        ) from error


def _as_csv(rows: list[list[str]]) -> bytes:
    text, width = io.StringIO(), max(map(len, rows))
    csv.writer(text).writerows(row + [""] * (width - len(row)) if any(row) else [] for row in rows)
    return text.getvalue().encode()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from being read as thousands.
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)
