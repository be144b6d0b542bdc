"""Objects in S3, or in a store like it. boto3 finds the credentials and the endpoint."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from clickgate.common.errors import ClickgateError, Refused
from clickgate.load.files import File, fixed_start
from clickgate.load.places import matcher


@dataclass(frozen=True)
class Object(File):
    client: Any = field(repr=False, compare=False)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """One download, since a load reads a file several times and it must not change meanwhile."""
        with tempfile.TemporaryDirectory() as folder:
            # The end of the name tells the format.
            path = Path(folder, f"_{self.name[-50:]}")
            with _explained(self.address):
                self.client.download_file(*_split(self.address), str(path))
            yield path


def list_objects(url: str) -> list[File]:
    bucket, pattern = _split(url)
    prefix, fits = fixed_start(pattern), matcher([f"/{pattern or '**'}"])
    with _explained(url):
        client = boto3.Session().client("s3")

        def listed(start: str) -> list[Any]:
            pages = client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=start)
            return [entry for page in pages for entry in page.get("Contents", [])]

        # A folder `logs` is listed as `logs/`, or the store would go through `logs-old` too.
        found = (listed(f"{prefix}/") if prefix and prefix == pattern else []) or listed(prefix)
    return [
        Object(f"s3://{bucket}/{key}", entry["Size"], entry["LastModified"], entry["ETag"], client)
        for entry in found
        if not (key := entry["Key"]).endswith("/") and (key == pattern or fits(key))
    ]


def _split(url: str) -> tuple[str, str]:
    bucket, _, key = url.removeprefix("s3://").partition("/")
    return bucket, key


@contextmanager
def _explained(url: str) -> Iterator[None]:
    """By the error's code or kind alone: its text may quote a key, a token or the endpoint's login."""
    try:
        yield
    except NoCredentialsError:
        raise Refused(
            f"{url}: no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
        ) from None
    except ClientError as error:
        answer = error.response
        is_passing = answer["ResponseMetadata"].get("HTTPStatusCode", 0) >= 500
        kind = ClickgateError if is_passing else Refused
        raise kind(f"{url}: the store answered {answer['Error'].get('Code')}.") from None
    except (BotoCoreError, Boto3Error, ValueError) as error:
        raise ClickgateError(
            f"{url}: the store was not reached ({type(error).__name__}). "
            "Look at the network, AWS_ENDPOINT_URL and AWS_PROFILE."
        ) from None
