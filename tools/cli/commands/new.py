"""`fellwalk new`."""

from argparse import Namespace

from tools.new.project import command_line, create_project, fellwalk_command


def run(arguments: Namespace) -> int:
    create_project(arguments.folder)
    print(f"Made a game in {arguments.folder}; its README.md says what is where. To play it:\n")
    print(f"    {command_line('cd', arguments.folder)}\n    {fellwalk_command()}")
    return 0
