"""The tus protocol 1.0, with its creation, expiration and termination extensions."""

from typing import Annotated

from fastapi import APIRouter, Depends, Header, Path, Request, Response
from starlette.concurrency import run_in_threadpool

from app.core.errors import Invalid
from app.features.uploads import tus
from app.features.uploads.resumable import VERSION, Resumable
from app.web.access import editor_only, large_body
from app.web.dependencies import UserDep, ZoneDep
from app.web.receiving import read_body
from celebvoices.media import limits

router = APIRouter(prefix="/uploads", tags=["Resumable uploads"])


def _check_version(tus_resumable: Annotated[str, Header(examples=[VERSION])] = "") -> None:
    if tus_resumable != VERSION:
        raise tus.WrongVersion(f"Send `Tus-Resumable: {VERSION}`.", headers={"Tus-Version": VERSION})


def _find(key: Annotated[str, Path(pattern=r"^[0-9a-f]{32}$")], user: UserDep) -> Resumable:
    return Resumable.find(key, user.id)


VERSIONED = [Depends(_check_version)]
Found = Annotated[Resumable, Depends(_find)]
ByteCount = Annotated[int, Header(ge=0)]
_BYTES = {"requestBody": {"content": {tus.CONTENT_TYPE: {"schema": {"type": "string", "format": "binary"}}}}}


@router.options("", status_code=204)
def describe_uploads() -> Response:
    headers = {
        "Tus-Resumable": VERSION,
        "Tus-Version": VERSION,
        "Tus-Extension": "creation,expiration,termination",
        "Tus-Max-Size": str(limits.MAX_BYTES),
    }
    return Response(status_code=204, headers=headers)


@router.post("", status_code=201, dependencies=VERSIONED, response_class=Response)
def begin_upload(
    request: Request,
    user: UserDep,
    zone: ZoneDep,
    upload_length: ByteCount,
    upload_metadata: Annotated[str, Header(max_length=8192)] = "",
) -> Response:
    """Begin a show's upload with any tus client. The metadata is `filename`, and the fields of `POST /shows`.

    The answer that completes the upload names the new show in its `Show-Id` header.
    """
    upload = tus.begin(user, zone, upload_length, upload_metadata)
    location = f"{request.url.path}/{upload.key}"
    return Response(status_code=201, headers={"Location": location, **tus.settle(upload, user)})


@router.head("/{key}", dependencies=VERSIONED, response_class=Response)
@editor_only
def find_offset(upload: Found, user: UserDep) -> Response:
    """`Upload-Offset` says where to resume."""
    return Response(headers=tus.settle(upload, user))


@router.patch("/{key}", status_code=204, dependencies=VERSIONED, openapi_extra=_BYTES)
@large_body
async def send_bytes(request: Request, upload: Found, user: UserDep, upload_offset: ByteCount) -> Response:
    """Whatever arrives is kept, even if the connection then breaks."""
    if request.headers.get("content-type") != tus.CONTENT_TYPE:
        raise tus.WrongType(f"Send the bytes as `Content-Type: {tus.CONTENT_TYPE}`.")
    await run_in_threadpool(upload.check_fits, upload_offset, int(request.headers.get("content-length", 0)))
    offset = upload_offset

    def append(piece: bytes) -> None:
        nonlocal offset
        upload.append(offset, piece)
        offset += len(piece)

    await read_body(request, append)
    return Response(status_code=204, headers=await run_in_threadpool(tus.settle, upload, user))


@router.delete("/{key}", status_code=204, dependencies=VERSIONED)
def cancel_upload(upload: Found) -> Response:
    upload.discard()
    return Response(status_code=204, headers={"Tus-Resumable": VERSION})


@router.post("/{key}", dependencies=VERSIONED, include_in_schema=False)
@large_body
async def override_method(
    request: Request,
    upload: Found,
    user: UserDep,
    x_http_method_override: Annotated[str, Header()],
    upload_offset: Annotated[int | None, Header(ge=0)] = None,
) -> Response:
    """For clients and proxies that can send only GET and POST."""
    match x_http_method_override.upper():
        case "PATCH" if upload_offset is not None:
            return await send_bytes(request, upload, user, upload_offset)
        case "PATCH":
            raise Invalid("Say with `Upload-Offset` where these bytes belong.", field="Upload-Offset")
        case "HEAD":
            return await run_in_threadpool(find_offset, upload, user)
        case "DELETE":
            return await run_in_threadpool(cancel_upload, upload)
    raise Invalid("X-HTTP-Method-Override is PATCH, HEAD or DELETE.", field="X-HTTP-Method-Override")
