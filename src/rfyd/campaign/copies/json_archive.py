"""The JSON export: the whole log, with a version and a checksum. docs/export.md describes it."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Any

import msgspec
from msgspec import Raw

from rfyd.campaign.copies.from_archive import Archive, unusable
from rfyd.campaign.copies.lifted_json import LiftedJson, utf8_chunks
from rfyd.campaign.copies.salvage import LONGEST_GAP
from rfyd.campaign.copies.withholding import pictures_in, standing_records
from rfyd.campaign.file.migrations import format_1, format_2
from rfyd.campaign.state_json import state_json
from rfyd.campaign.story.pictures.pictures import Picture, SpooledPictures, is_sound
from rfyd.campaign.story.records import AnyEvent, Record
from rfyd.campaign.story.view import View
from rfyd.errors import NotUnderstood, StorageError
from rfyd.names import shorten
from rfyd.scratch import CHUNK

FORMAT = "rfyd-campaign"
VERSION = 3
# A request's id and reply serve only a retry against the campaign that it was sent to.
_KEPT = ("revision", "id", "kind", "at", "author", "events", "target", "said", "original")
_SALVAGE = "To copy all that is sound: rfyd restore --salvage FILE"

# A record's `events` are declared by their base class, which cannot be decoded.
_Stored: Any = msgspec.defstruct(
    "Record", [("events", tuple[AnyEvent, ...], ()), ("id", str, "")], bases=(Record,), frozen=True
)
_decode_record = msgspec.json.Decoder(_Stored).decode


class _StoredPicture(msgspec.Struct):
    hash: str
    type: str
    data: bytes  # as Base64


def _plain(value: bytes | Raw) -> bytes:
    """JSON with sorted keys, no spaces and no needless escapes."""
    return msgspec.json.encode(msgspec.json.decode(value), order="sorted")


def _record_checksum(fields: Mapping[str, Any]) -> str:
    return f"{zlib.crc32(msgspec.json.encode(fields, order='sorted')):08x}"


class Checksum:
    """SHA-256 of the content, whatever its spacing, escapes and order of keys.

    Only one record or picture is in memory at a time. `pictures` stand in for a field of that name that is blank.
    """

    def __init__(
        self, fields: Mapping[str, bytes | Raw], log: Iterable[bytes | Raw] = (), pictures: Iterable[bytes] = ()
    ) -> None:
        self._digest = digest = hashlib.sha256()
        for at, key in enumerate(sorted(fields.keys() - {"checksum", "log"})):
            digest.update((b"," if at else b"{") + msgspec.json.encode(key) + b":")
            if len(fields[key]):
                digest.update(_plain(fields[key]))
                continue
            digest.update(b"[")
            for place, picture in enumerate(pictures):
                digest.update(b"," if place else b"")
                digest.update(picture)
            digest.update(b"]")
        digest.update(b"}")
        for record in log:
            self.add(_plain(record))

    def add(self, plain_record: bytes) -> None:
        self._digest.update(b"\n" + plain_record)

    def __str__(self) -> str:
        return f"sha256:{self._digest.hexdigest()}"


def write(name: str, view: View, *, to_send: bool = False) -> Iterator[str]:
    """One line for each record, so that the file can be read, searched and compared.

    A copy `to_send` holds no withdrawn words or pictures, and no note to self.
    """
    records: Iterable[Record] = view.log.records()
    hashes, meta = view.pictures.hashes(), view.log.meta()
    if to_send:
        records = list(standing_records(view, notes_to_self=False))
        hashes = sorted(pictures_in(records).intersection(hashes))

    def pictures() -> Iterator[bytes]:
        return (
            encode(_StoredPicture(*picture), order="sorted") for picture in filter(None, map(view.pictures.get, hashes))
        )

    encode, has_pictures = msgspec.json.encode, bool(hashes)
    head = {"format": FORMAT, "version": VERSION, "name": name, "meta": meta} | ({"sent": True} if to_send else {})
    fields = {key: encode(value) for key, value in (head | {"state": state_json(name, view)}).items()}
    checksum = Checksum(fields | ({"pictures": b""} if has_pictures else {}), pictures=pictures())
    yield "{\n"
    yield from (f'"{key}": {value.decode()},\n' for key, value in fields.items())
    yield '"log": ['
    for at, record in enumerate(records):
        line = encode({key: value for key in _KEPT if (value := getattr(record, key))})
        plain = msgspec.json.decode(line)
        plain["checksum"] = own = _record_checksum(plain)
        checksum.add(encode(plain, order="sorted"))
        yield (",\n" if at else "\n") + f'{line[:-1].decode()},"checksum":"{own}"}}'
    if has_pictures:
        yield '\n],\n"pictures": ['
        for at, picture in enumerate(pictures()):
            yield ",\n" if at else "\n"
            yield from (picture[start : start + CHUNK].decode() for start in range(0, len(picture), CHUNK))
    yield f'\n],\n"checksum": "{checksum}"\n}}\n'


def read(file: IO[bytes], called: str) -> Archive:
    """Refuses a file that is foreign, cut short, newer or edited."""
    foreign = NotUnderstood(
        f"{called} is neither a JSON export from rfyd nor a backup, or its start is damaged. "
        "Markdown, the book and Lonelog cannot be restored."
    )
    chunks = utf8_chunks(file)
    start = b"".join(islice(chunks, 1))
    if start.lstrip()[:1] not in b"{" and FORMAT.encode() not in start:  # a film, say, need not be read to its end
        raise foreign
    lifted = LiftedJson(chain([start], chunks), called)
    data = lifted.text
    ours = FORMAT.encode() in data
    try:
        marked = msgspec.json.decode(data, type=dict[str, Raw])
        fields = {key: b"" if key == "pictures" else lifted.whole(value) for key, value in marked.items()}
        if "format" not in fields or msgspec.json.decode(fields["format"]) != FORMAT:
            raise _edited(called, "its format is not named") if "checksum" in fields and "log" in fields else foreign
        if (version := msgspec.json.decode(fields["version"], type=int)) > VERSION:
            raise StorageError(
                f"{called} was written by a newer rfyd (version {version} of the export; this one reads version "
                f"{VERSION}). Upgrade rfyd to open it."
            )
        log = msgspec.json.decode(fields["log"], type=list[Raw])
        pictures = _parts(marked.get("pictures", b"[]"))
        checksum = Checksum(fields, log, (_plain(lifted.whole(each)) for each in pictures))
        if msgspec.json.decode(fields["checksum"]) != str(checksum):
            bad = next((at for at, line in enumerate(log, 1) if not is_as_written(line)), None)
            raise _edited(called, f"entry {bad} does not fit its checksum" if bad else "its checksum does not match")
        return Archive(
            called,
            msgspec.json.decode(fields["name"], type=str),
            format_1.with_ids(msgspec.json.decode(fields["meta"], type=dict[str, str])),
            _records(log, called) if version > 2 else list(format_2.upgraded(_records(log, called))),
            SpooledPictures(_picture_in(lifted.whole(each)) for each in pictures),
            is_sent="sent" in fields,
        )
    except KeyError as missing:
        raise _edited(called, f"it has no {missing}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        if not data.strip():
            raise StorageError(f"{called} is empty. Copy or export it again.") from None
        if data.lstrip().startswith(b"{") and (not data.rstrip().endswith(b"}") or "truncated" in str(error)):
            raise StorageError(
                f"{called} is truncated: it stops before its end. Copy or export it again.", shell=_SALVAGE
            ) from None
        raise (_edited(called, shorten(str(error), 120)) if ours else foreign) from None


def read_sound_parts(file: IO[bytes], called: str) -> Archive:
    """Whatever fits its own checksum. A file that is no JSON any more is read by the line, as it was written."""
    lifted = LiftedJson(utf8_chunks(file), called)
    data = lifted.text
    lines = [bytes(line).strip().rstrip(b",") for line in data.splitlines()]
    with suppress(msgspec.DecodeError, KeyError, RecursionError):
        fields = msgspec.json.decode(data, type=dict[str, Raw])
        lines = [b'"%s": %s' % (key.encode(), bytes(fields[key])) for key in ("version", "name", "meta")]
        lines += map(bytes, (part for key in ("log", "pictures") for part in _parts(fields.get(key, b"[]"))))
    name, meta, records, pictures = "", dict[str, str](), list[Record](), SpooledPictures()
    version = VERSION
    for marked in lines:
        line = bytes(lifted.whole(marked))
        with suppress(msgspec.DecodeError, RecursionError):
            if line.startswith(b'"version":'):
                version = msgspec.json.decode(line.partition(b":")[2], type=int)
            elif line.startswith(b'"name":'):
                name = msgspec.json.decode(line.partition(b":")[2], type=str)
            elif line.startswith(b'"meta":'):
                meta = msgspec.json.decode(line.partition(b":")[2], type=dict[str, str])
            elif "hash" in msgspec.json.decode(line, type=dict[str, Raw]):
                if is_sound(picture := _picture_in(line)):
                    pictures.add(picture)
            elif is_as_written(line):
                record = record_in(line, last := records[-1] if records else None)
                if 0 < record.revision - (last.revision if last else 0) <= LONGEST_GAP:
                    records.append(record)
    return Archive(called, name, meta, records if version > 2 else list(format_2.upgraded(records)), pictures)


def _parts(listed: bytes | Raw) -> list[Raw]:
    return msgspec.json.decode(listed, type=list[Raw])


def is_as_written(line: bytes | Raw) -> bool:
    """Whether a record fits its own checksum. Those of version 1 have none."""
    fields = msgspec.json.decode(line, type=dict[str, Any])
    own = fields.pop("checksum", None)
    return own == _record_checksum(fields) or (own is None and "id" not in fields)


def record_in(line: bytes | Raw, previous: Record | None) -> Record:
    record: Record = _decode_record(line)
    if record.id:
        return record
    id = format_1.record_id(previous.id if previous else "", msgspec.json.decode(line))
    return msgspec.structs.replace(record, id=id)


def _picture_in(line: bytes | Raw) -> Picture:
    stored = msgspec.json.decode(line, type=_StoredPicture)
    return Picture(stored.hash, stored.type, stored.data)


def _records(log: list[Raw], called: str) -> list[Record]:
    records: list[Record] = []
    try:
        for line in log:
            records.append(record_in(line, records[-1] if records else None))
    except msgspec.DecodeError as error:
        raise unusable(called, f"entry {len(records) + 1}", error) from error
    return records


def _edited(called: str, sign: str) -> StorageError:
    return StorageError(
        f"{called} was edited or damaged after it was exported: {sign}. Use an untouched copy.", shell=_SALVAGE
    )
