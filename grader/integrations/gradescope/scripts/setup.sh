#!/usr/bin/env bash
# Gradescope runs this script once, when it builds the image. The zip lies in /autograder/source.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
source=$root/source
venv=$root/venv

# Ubuntu ships Python without the part that makes virtual environments.
missing=()
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || missing+=(libseccomp2)
if [ ${#missing[@]} -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
fi

# Gradescope's own harness needs the system's Python as it is.
python3 -m venv --clear "$venv"
"$venv/bin/python" -m pip install --disable-pip-version-check "$source"/grader-*.whl

"$venv/bin/python" -I -m grader.integrations.gradescope.autograder rehearse "$source"
echo "The autograder is ready."
