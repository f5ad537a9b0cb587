"""Fetches a file whole or not at all, trying again when a server is busy or a line drops."""

import hashlib
import time
from itertools import count
from pathlib import Path
from typing import Any

from ullgram.errors import UllgramError
from ullgram.files import replacing
from ullgram.progress import remark

TIMEOUT_SECONDS = 60
TRIES = 5
FIRST_PAUSE_SECONDS = 0.5  # doubles after each try
LONGEST_PAUSE_SECONDS = 120  # however long a server asks for
BUSY = (408, 429, 500, 502, 503, 504)


def download(url: str, target: Path, sha256: str = "", name: str = "", size: str = "") -> None:
    """With a `name`, say first what is fetched and its size: `size`, or else the server's."""
    import requests

    for tries in count(1):
        try:
            with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                if name:
                    remark(f"Downloading {name} ({size or _size(response)}) from {url}")
                _save(response, url, target, sha256)
                return
        except requests.RequestException as error:
            answer = error.response if isinstance(error, requests.HTTPError) else None
            may_pass = answer.status_code in BUSY if answer is not None else _is_passing(error)
            if tries == TRIES or not may_pass:
                reason = error if answer is None else f"{answer.status_code} {answer.reason}"
                raise UllgramError(f"{url}: {reason}") from None
            asked = "" if answer is None else answer.headers.get("Retry-After", "")
            pause = int(asked) if asked.isdecimal() else FIRST_PAUSE_SECONDS * 2 ** (tries - 1)
            time.sleep(min(pause, LONGEST_PAUSE_SECONDS))


def _is_passing(error: Exception) -> bool:
    return not isinstance(error, ValueError)  # as requests raises for a malformed address


def _size(response: Any) -> str:
    length = response.headers.get("Content-Length", "")
    if not length.isdecimal():
        return "size unknown"
    size = int(length)
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 0.1):.1f} kB"


def _save(response: Any, url: str, target: Path, sha256: str) -> None:
    digest = hashlib.sha256()
    with replacing(target) as stream:
        for part in response.iter_content(1 << 20):
            digest.update(part)
            stream.write(part)
        if sha256 and digest.hexdigest() != sha256:
            raise UllgramError(f"{url}: its checksum does not match the catalogue's")
