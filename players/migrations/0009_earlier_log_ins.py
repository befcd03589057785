import hashlib
from datetime import timedelta
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, get_user_model
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def list_log_ins(apps: Any, schema_editor: Any) -> None:
    """So that a browser which logged in earlier can be shut out before it is next used."""
    alias, now = schema_editor.connection.alias, django.utils.timezone.now()
    accounts = apps.get_model("players", "Player").objects.using(alias).exclude(username=None)
    passwords = {str(pk): password for pk, password in accounts.values_list("pk", "password")}
    sessions = apps.get_model("sessions", "Session").objects.using(alias)
    Device, found = apps.get_model("players", "Device"), []
    for session in sessions.filter(expire_date__gt=now).iterator():
        data = SessionStore().decode(session.session_data)
        password = passwords.get(data.get(SESSION_KEY, ""), "")
        valid = get_user_model()(password=password).get_session_auth_hash()
        if password and data.get(HASH_SESSION_KEY) == valid:
            renewed = session.expire_date - timedelta(seconds=settings.SESSION_COOKIE_AGE)
            device = Device(player_id=data[SESSION_KEY], session_key=session.pk, added_at=None)
            device.seal = hashlib.sha256(password.encode()).hexdigest()
            device.last_used = django.utils.timezone.localdate(min(renewed, now))
            found.append(device)
    Device.objects.using(alias).bulk_create(found, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("players", "0008_devices"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(list_log_ins, migrations.RunPython.noop)]
