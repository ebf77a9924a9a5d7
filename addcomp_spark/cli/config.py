"""Settings files, which are Java properties as Spark's ``spark-defaults.conf`` is."""

import argparse
from collections.abc import Iterable

from addcomp_spark.errors import InputError


def read_config(file: str) -> dict[str, str]:
    import javaproperties  # Both are slow to import, and most commands have no file.

    from addcomp_spark.corpus.decoding import read_text

    try:
        config = javaproperties.loads(read_text(file))
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(f"{file}: {error}. Write a backslash as two.") from None
    if empty := [key for key, value in config.items() if not value.strip() and not key.startswith("spark.")]:
        raise InputError(f"{file}: {empty[0]} has no value. Write a setting as `key value` or `key=value`.")
    return {key: value.strip() for key, value in config.items()}


def spark_settings(config: dict[str, str], args: argparse.Namespace) -> dict[str, str]:
    """--master and --remote come before --conf, and that before the file."""
    flags = {}
    for conf in args.conf:
        key, equals, value = conf.partition("=")
        if not (equals and key.startswith("spark.")):
            raise InputError(f"--conf takes a Spark setting, such as spark.driver.memory=4g, not {conf!r}.")
        flags[key] = value
    urls = {"spark.master": args.master, "spark.remote": args.remote}
    flags |= {key: url for key, url in urls.items() if url}
    replaced = urls if urls.keys() & flags else {}
    from_file = {
        key: value for key, value in config.items() if key.startswith("spark.") and key not in replaced
    }
    return from_file | flags


def as_flags(
    config: dict[str, str],
    file: str,
    parser: argparse.ArgumentParser,
    others: Iterable[argparse.ArgumentParser],
) -> list[str]:
    """The file's options for one command. Those that only ``others`` take are passed over."""
    is_switch, flags = options_of(parser), []
    for key, value in config.items():
        if is_switch.get(key) is False:
            flags.append(f"--{key}={value}")
        elif key in is_switch and value.lower() not in ("true", "false"):
            raise InputError(f"{file}: {key} must be true or false, not {value!r}.")
        elif key in is_switch and value.lower() == "true":
            flags.append(f"--{key}")
    unknown = [key for key in config if key not in is_switch and not key.startswith("spark.")]
    for other in others if unknown else []:
        unknown = [key for key in unknown if key not in options_of(other)]
    if unknown:
        raise InputError(f"{file}: {unknown[0]} is neither a Spark setting nor an option of any command.")
    return flags


def options_of(parser: argparse.ArgumentParser) -> dict[str, bool]:
    """Whether each option is a switch."""
    flags = ((flag, action) for action in parser._actions for flag in action.option_strings)
    return {flag[2:]: action.nargs == 0 for flag, action in flags if action.dest != "help"}
