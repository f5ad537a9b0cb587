#!/bin/sh
# Installs Link Grammar if it is missing, then ullgram into .venv. Arguments: more Debian packages.
set -eu
cd "$(dirname "$0")/.."

missing=""
command -v link-parser >/dev/null || missing="link-grammar"
python3 -c 'import ensurepip' 2>/dev/null || missing="$missing python3-venv"
for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done

if [ -n "$missing" ]; then
    if ! command -v apt-get >/dev/null; then
        echo "Install these with your package manager, then try again: $missing" >&2
        echo "ullgram needs Python 3.11 or later, and Link Grammar 5.12 with link-parser." >&2
        exit 1
    fi
    [ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086  # a list of package names
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
fi

[ -x .venv/bin/pip ] || python3 -m venv .venv
.venv/bin/pip install --quiet --disable-pip-version-check --editable '.[dev]'
