from sqlalchemy.orm import Session

from app.archive.events import ServiceStarted
from app.core.database import after_commit
from app.core.settings import get_settings
from app.features.demo.service import load_demo


def fill_demo(session: Session, event: ServiceStarted) -> str | None:
    if not get_settings().demo:
        return None
    after_commit(session, load_demo)
    return "This is the demo. To reach it, `login` and `token create` take --demo too."
