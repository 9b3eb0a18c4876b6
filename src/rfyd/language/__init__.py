"""Play lines and forms become typed commands. Parsing, help and completion all read the same declarations."""

from importlib import import_module

from rfyd.engine.registry import import_all

import_module("rfyd.language.prompt_commands")
import_all("rfyd.language.queries", "state", "journal", "library", "generators", "odds", "help")
