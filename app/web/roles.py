"""Who is acting, and what each role may do."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["viewer", "editor", "admin"]
ROLES: tuple[Role, ...] = ("viewer", "editor", "admin")
ROLE_TITLES: dict[Role, str] = {"viewer": "viewer", "editor": "editor", "admin": "administrator"}


def lesser(first: Role, second: Role) -> Role:
    return min(first, second, key=ROLES.index)


@dataclass(frozen=True)
class Actor:
    """The user behind a request, with the role that their session or token gives."""

    id: int
    name: str
    role: Role
    time_zone: str | None = None
    credential_id: int | None = None

    def has(self, role: Role) -> bool:
        return lesser(self.role, role) == role

    @property
    def can_edit(self) -> bool:
        return self.has("editor")

    @property
    def is_admin(self) -> bool:
        return self.has("admin")
