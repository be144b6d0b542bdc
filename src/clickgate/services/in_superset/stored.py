"""What the last start did. It is kept in Superset's own database, so that the two cannot part."""

import uuid
from typing import Any

from superset import appbuilder, db, security_manager
from superset.daos.key_value import KeyValueDAO
from superset.key_value.types import JsonKeyValueCodec, KeyValueResource
from werkzeug.security import check_password_hash, generate_password_hash


def _key(name: str) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"clickgate/{name}")


def recall(name: str) -> Any:
    return KeyValueDAO.get_value(KeyValueResource.APP, _key(name), JsonKeyValueCodec())


def remember(name: str, value: Any) -> None:
    KeyValueDAO.upsert_entry(KeyValueResource.APP, value, JsonKeyValueCodec(), _key(name))
    db.session.commit()


def ensure_admin(password: str) -> Any:
    """A password that was changed in Superset stays, until another one is given here."""
    admin, given_before = security_manager.find_user("admin"), recall("password")
    if not admin:
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        role = security_manager.find_role("Admin")
        admin = security_manager.add_user(
            "admin", "Clickgate", "Admin", "admin@localhost", role, password
        )
    elif given_before and not check_password_hash(given_before, password):
        security_manager.reset_password(admin.id, password)
    remember("password", generate_password_hash(password))
    return admin
