"""Starts `levelshelf` commands as subprocesses."""

import os
import subprocess
import sys

type Process = subprocess.Popen[bytes]

# Such a process gets a quarter of a contended core, which is enough to keep its heartbeat.
LOW_PRIORITY_NICE_INCREMENT = 5


def start_command(
    *arguments: str, stdin: int = subprocess.DEVNULL, is_low_priority: bool = False
) -> Process:
    """Start the management command `arguments` in a subprocess, discarding its standard output."""
    # -P prevents a "config" directory in the working directory from shadowing this package.
    command = [sys.executable, "-P", "-m", "config", *arguments]
    creation_flags = 0
    if sys.platform == "win32" and is_low_priority:
        creation_flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.DEVNULL, creationflags=creation_flags
    )
    if sys.platform != "win32" and is_low_priority:
        niceness = os.getpriority(os.PRIO_PROCESS, 0) + LOW_PRIORITY_NICE_INCREMENT
        os.setpriority(os.PRIO_PROCESS, process.pid, niceness)
    return process
