"""From an upload to a queued job, if there is room for it."""

import asyncio
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from werkzeug.sansio.request import Request

from authsvc.lab import disk, limits
from authsvc.lab.folders import Folders
from authsvc.lab.form import Form
from authsvc.lab.jobs import Job, Record
from authsvc.lab.limits import MIB, Limits
from authsvc.lab.queue import Queue
from authsvc.server.uploads import Body
from infocap_core import InfocapError
from infocap_core.study import Layout, Settings, plan

# Left for whatever else writes to the disk, such as a login service.
_SPARED_BYTES = 256 * MIB


class Intake:
    """Used on one event loop, so that two uploads cannot both take the last room."""

    def __init__(self, folders: Folders, queue: Queue, chosen: Limits) -> None:
        self._folders, self._queue, self._limits = folders, queue, chosen
        self._arriving_bytes: list[int] = []

    async def receive(self, request: Request, body: Body) -> str:
        """Returns the token of the job's link, once the job would survive a crash."""
        boundary = request.mimetype_params.get("boundary")
        if request.mimetype != "multipart/form-data" or not boundary:
            raise InfocapError("invalid_form", "Send multipart/form-data, as curl -F does.")
        limit, declared = self._limits.upload_mib * MIB, request.content_length or 0
        with (
            self._room_for(min(declared or limit, limit) + limits.MAX_RESULTS_BYTES),
            self._folders.draft() as draft,
            closing(Form(boundary, draft.uploads)) as form,
        ):

            async def feed(chunk: bytes, _size: int) -> None:
                form.feed(chunk)

            await body.pour(declared, limit, limits.LONGEST_UPLOAD_S, feed)
            settings, layout = form.finish()
            return await asyncio.to_thread(self._submit, draft, settings, layout)

    @contextmanager
    def _room_for(self, size: int) -> Iterator[None]:
        records, arriving = self._folders.records().values(), self._arriving_bytes
        unfinished = sum(record.finished_at is None for record in records)
        if unfinished + len(arriving) >= limits.MAX_UNFINISHED_JOBS:
            raise InfocapError("queue_full", "The queue is full. Try again when a job has ended.")
        wanted = size + sum(arriving)
        if (
            len(records) + len(arriving) >= limits.MAX_JOBS
            or wanted + sum(record.disk_bytes for record in records) > self._limits.disk_mib * MIB
            or wanted + _SPARED_BYTES > shutil.disk_usage(self._folders.scratch).free
        ):
            raise InfocapError(
                "storage_full", "The lab has no room for this job. Delete one, or try again later."
            )
        arriving.append(size)
        try:
            yield
        finally:
            arriving.remove(size)

    def _submit(self, draft: Job, settings: Settings, layout: Layout) -> str:
        planned = plan([draft.uploads], layout)
        if len(planned.comparisons) > limits.MAX_COMPARISONS:
            raise InfocapError(
                "too_many_comparisons",
                f"These files make {len(planned.comparisons):,} comparisons, and a job takes at "
                f"most {limits.MAX_COMPARISONS:,}. Send fewer, or a folder for each movement.",
            )
        size = disk.used_bytes(draft.folder) + limits.MAX_RESULTS_BYTES
        record = Record(settings, layout, time.time(), size)
        draft.create(record, planned)
        token = self._folders.publish(draft)
        self._queue.add(self._folders.find(token), record)
        return token
