"""Run in Superset's environment: migrates it, sets the admin's password and imports clickgate/.

Everything is matched by UUID, so running it again duplicates nothing.
"""

import os
import re
from pathlib import Path

from flask_migrate import upgrade
from superset.app import create_app

EXPORT = Path(__file__).with_name("clickgate")


def export_files() -> dict[str, str]:
    prefix = os.environ.get("CLICKGATE_DB_PREFIX", "")
    return {
        str(file.relative_to(EXPORT)): re.sub(
            r"(schema: |from )(dm|dq|ods)\b", rf"\g<1>{prefix}\2", file.read_text("utf-8")
        )
        for file in EXPORT.rglob("*.yaml")
    }


with create_app().app_context():
    # These modules need an application to be imported.
    from superset import appbuilder, security_manager
    from superset.commands.importers.v1.assets import ImportAssetsCommand
    from superset.utils.core import override_user

    upgrade()
    password = os.environ["SUPERSET_ADMIN_PASSWORD"]
    admin = security_manager.find_user("admin")
    if admin:
        security_manager.reset_password(admin.id, password)
    else:
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        role = security_manager.find_role("Admin")
        admin = security_manager.add_user(
            "admin", "Clickgate", "Admin", "admin@localhost", role, password
        )
    with override_user(admin):
        ImportAssetsCommand(export_files()).run()
