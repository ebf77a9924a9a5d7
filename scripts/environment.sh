# Sourced by the other scripts: `environment EXTRA` installs the project into .venv and activates it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    local python
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "Python 3.11 or newer was not found. Install it, or name it in PYTHON." >&2
    return 2
}

environment() {
    local venv=$root/.venv python
    local stamp=$venv/installed-$1
    if [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv "$venv"
    fi
    export PATH=$venv/bin:$PATH
    # Java is checked first, because the install takes a while.
    PYTHONPATH=$root python -m addcomp_spark.engine.java
    if ! cmp -s "$root/setup.cfg" "$stamp"; then
        echo "Installing into $venv" >&2
        pip install --quiet --disable-pip-version-check --editable "$root[$1]"
        cp "$root/setup.cfg" "$stamp"
    fi
}
