from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from app.core.schemas import Blank, Id, Name, Schema, Text, Worded, Zone
from app.web.roles import Role

MIN_PASSWORD_LENGTH = 8
Password = Annotated[str, Field(min_length=MIN_PASSWORD_LENGTH, max_length=1000)]
TypedPassword = Annotated[str, Field(max_length=1000)]


class UserOut(Schema):
    id: int
    name: str
    role: Role
    is_owner: bool
    has_password: bool
    time_zone: str | None
    created_at: datetime


class NewUser(Schema):
    name: Name
    role: Role = "viewer"
    password: Annotated[Password | None, Blank] = Field(None, description="Or send them a sign-in link.")


class UserChange(Schema):
    name: Name | None = None
    role: Role | None = None
    password: Annotated[Password | None, Blank] = None


class Preferences(Schema):
    time_zone: Annotated[Zone | None, Blank] = Field(None, description="Null follows the browser.")


class PasswordChange(Schema):
    current_password: TypedPassword = ""
    password: Password


class SignIn(Schema):
    name: Annotated[str, Field(max_length=200)] = ""
    password: TypedPassword = ""
    next: str = "/"


class SignInLink(Schema):
    url: str


class NewToken(Schema):
    name: Name
    role: Annotated[Role | None, Blank] = Field(None, description="The most it may do; by default, yours.")


class TokenOut(Schema):
    id: int
    name: str
    role: Role
    user_id: int
    created_at: datetime


class CreatedToken(TokenOut):
    token: str = Field(description="Shown this once.")


class AuditFilter(Schema):
    actor: Annotated[Name | None, Blank] = None
    action: Annotated[Name | None, Blank] = Field(
        None, description="`user.create`, or `user` for all of those."
    )
    subject_id: Annotated[Id | None, Blank] = None
    q: Text = Field("", description="Words of the names and values in the detail.")
    first_day: Annotated[date | None, Blank] = Field(None, alias="from")
    last_day: Annotated[date | None, Blank] = Field(None, alias="to", description="This day is included.")


class AuditEventOut(Schema):
    id: int
    at: datetime
    actor: str
    action: str
    subject_id: int | None
    detail: Worded
