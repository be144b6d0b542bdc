"""A real S3-compatible server on loopback: SeaweedFS, if `weed` is on the PATH."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.airflow import wait_for

WEED = shutil.which("weed")


class Bucket:
    def __init__(self, port, secret):
        self.url, self.secret = "s3://shop", secret
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "shop",
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "NO_PROXY": "127.0.0.1,localhost",
        }
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id="shop",
            aws_secret_access_key=secret,
            # A busy store answers a rare upload with 500. More tries would slow `is_ready`.
            config=Config(retries={"total_max_attempts": 3}, proxies={}),
        )

    def put(self, key, content):
        self.client.put_object(Bucket="shop", Key=key, Body=content)

    def is_ready(self):
        with suppress(BotoCoreError, ClientError):
            self.client.create_bucket(Bucket="shop")
        with suppress(BotoCoreError, ClientError):
            self.put(".ready", b"x" * 10_000)
            return True
        return False


@contextmanager
def running_s3(folder):
    secret = secrets.token_hex(16)
    login = {
        "name": "shop",
        "credentials": [{"accessKey": "shop", "secretKey": secret}],
        "actions": ["Admin"],
    }
    folder.mkdir(exist_ok=True)
    (folder / "s3.json").write_text(json.dumps({"identities": [login]}))
    with ExitStack() as taken:
        ports = {
            f"{part}.port{kind}": taken.enter_context(
                socket.create_server(("127.0.0.1", 0))
            ).getsockname()[1]
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        }
    options = ports | {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3": "true"}
    options |= {"s3.config": folder / "s3.json", "s3.port.iceberg": 0, "master.telemetry": "false"}
    options |= {"master.volumeSizeLimitMB": 64, "volume.max": 20}
    with (folder / "log").open("w") as log:
        command = [WEED, "server", *(f"-{name}={value}" for name, value in options.items())]
        server = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder)
    try:
        bucket = Bucket(ports["s3.port"], secret)
        wait_for(bucket.is_ready, 120)
        yield bucket
    finally:
        server.kill()
        server.wait()
