"""What to do when Neo4j cannot replay its transaction log, as after a full disk.

Neo4j can be told to drop the log from the first damaged entry on. It warns that this may compromise the data, so that
setting is used for one start only, after a start without it has failed, and the log is copied first.
"""

import shutil
from datetime import datetime
from pathlib import Path

from genesift.errors import GenesiftError
from genesift.notes import log

SETTING = "internal.dbms.tx_log.fail_on_corrupted_log_files=false"


def has_failed(new_log_text: str) -> bool:
    """Neo4j names the setting when, and only when, it would help."""
    return f"you can specify '{SETTING}'" in new_log_text


def blames_system_database(console_text: str) -> bool:
    return "SystemDatabaseUnavailable" in console_text


def keep_a_copy(data: Path) -> None:
    copy = data.with_name("damaged-logs") / f"{datetime.now():%Y-%m-%d-%H%M%S}"
    try:
        shutil.copytree(data / "transactions", copy)
    except OSError as error:
        shutil.rmtree(copy, ignore_errors=True)
        raise GenesiftError(
            f"Neo4j's transaction log is damaged, and could not be copied to {copy} before its repair. "
            "Free some disk space, and run the command again."
        ) from error
    log.warning(
        "Neo4j's transaction log is damaged, and is set aside from that point on. After a full disk or a power cut, "
        "that is only a write that was never confirmed. Otherwise later writes may be lost: check your last work, or "
        "restore a backup. The log as it was is in %s",
        copy,
    )
