# shellcheck shell=bash
# Python: the formatter, linter and type checker, then the tests on the wheel as users install it.
source scripts/setup.sh

if ! python_packages -r python/requirements.txt; then
  skip "Python, since its test requirements could not be installed"
  exit
fi

ruff format --check .
ruff check .
mypy python/aegret scripts/*.py

rm -rf target/wheels target/python
maturin build --release --locked --out target/wheels
wheel=(target/wheels/aegret-*-cp311-abi3-*.whl)
[[ $OSTYPE != linux-gnu || ${wheel[0]} == *manylinux* ]]

# Beside the checkout, since other checkouts share the environment.
pip install --quiet --no-deps --target target/python "${wheel[0]}"
export PYTHONPATH=$PWD/target/python
python -m mypy.stubtest --mypy-config-file pyproject.toml aegret._native
pytest -q -rfEs
