"""What `serve` says when it starts."""

from app.accounts import sign_in, users
from app.database import transaction
from app.migrate import migrate
from app.settings import get_settings


def announce_service() -> None:
    """Until the owner has a password, each start prints a link that signs them in."""
    settings = get_settings()
    migrate()
    lines = [f"Celebrity Voices is at {settings.base_url}", f"Data: {settings.data}"]
    with transaction() as session:
        owner = users.owner(session)
        if not owner.has_password:
            lines.append(f"Sign in, once, with: {sign_in.create_link(session, owner)}")
    if settings.demo:
        lines.append("This is the demo. To reach it, `login` and `token create` take --demo too.")
    print(*lines, sep="\n", flush=True)
