"""Runs a subcommand. Its module is imported only when it is called, to keep start-up short."""

import errno
import io
import os
import sys
from importlib import import_module

import click

from rfyd.cli import SUBCOMMANDS, interrupts
from rfyd.cli.output import refuse
from rfyd.errors import NotUnderstood, Refusal, StorageError


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in SUBCOMMANDS:
            from rfyd.names import unknown

            raise unknown("command", cmd_name, SUBCOMMANDS)
        command: click.Command = getattr(import_module(SUBCOMMANDS[cmd_name]), f"{cmd_name}_command")
        return command


@click.group(cls=_Program, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rfyd", prog_name="rfyd")
@click.pass_context
def program(ctx: click.Context) -> None:
    """A companion for solo and co-op tabletop role-playing. With no command, it starts the web app."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(program.get_command(ctx, "serve"))


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run(as_json="--json" in sys.argv)
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os._exit(1)  # the reader has gone; a normal exit would try to flush to it again


def _run(as_json: bool) -> None:
    try:
        sys.exit(program.main(prog_name="rfyd", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        refuse(NotUnderstood(f"{error.format_message()} See --help."), as_json, status=2)
    except Refusal as refusal:
        refuse(refusal, as_json)
    except click.Abort:
        sys.exit(interrupts.STATUS)
    except OSError as error:
        if _is_closed_pipe(error):
            raise
        where = f": {error.filename}" if error.filename else ""
        refuse(StorageError(f"{error.strerror or error}{where}."), as_json)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)
