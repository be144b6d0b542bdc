"""Migrates Superset's database, makes the admin, and brings the project's files in."""

import os
import sys
from pathlib import Path

from flask_migrate import upgrade
from superset.app import create_app

from .files import BadFile

# Superset prints as it works, and the output is for what the user should read.
output, sys.stdout = sys.stdout, sys.stderr

with create_app().app_context():
    # These need an application to be imported.
    from superset.utils.core import override_user

    from .importing import bring_in
    from .stored import ensure_admin

    upgrade()
    with override_user(ensure_admin(os.environ["SUPERSET_ADMIN_PASSWORD"])):
        try:
            for note in bring_in(Path(sys.argv[1]), Path(sys.argv[2])):
                print(note, file=output)
        except BadFile as error:
            print(error, file=output)
            sys.exit(2)
