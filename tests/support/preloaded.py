"""What every dbt process would work out anew. Only the process that the commands fork from imports it."""

import gc
import inspect

from dbt.adapters.clickhouse.credentials import ClickHouseCredentials
from dbt.artifacts.resources import ModelConfig, SeedConfig, TestConfig
from dbt.contracts.project import PackageConfig, Project, ProjectFlags

for settings in (
    Project,
    ProjectFlags,
    PackageConfig,
    ClickHouseCredentials,
    ModelConfig,
    SeedConfig,
    TestConfig,
):
    settings.json_schema()
# Its first call looks up the file of every module.
inspect.stack()
gc.freeze()
