"""Usage: confinement.py FOLDER COMMAND...

Runs a command that can write only below FOLDER, whoever starts it: the kernel's Landlock holds it and its
children to that. Started by root, the command also runs as nobody. Without Landlock, nothing runs.
"""

import ctypes
import os
import pwd
import resource
import signal
import struct
import sys

LIBC = ctypes.CDLL(None, use_errno=True)
# From <linux/landlock.h> and <linux/prctl.h>.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = RULE_PATH_BENEATH = 1
WRITE_FILE, REMOVE_AND_MAKE, MOVE, TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
SET_PDEATHSIG, SET_NO_NEW_PRIVS = 1, 38


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    """0 if the kernel has none."""
    return max(0, int(LIBC.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), ASK_VERSION)))


def account() -> tuple[int, int]:
    """The user and group that the command runs as."""
    if os.geteuid() != 0:
        return os.geteuid(), os.getegid()
    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid


def allow_writing_only_in(folder: str) -> None:
    version = landlock_version()
    writing = WRITE_FILE | REMOVE_AND_MAKE | (MOVE if version >= 2 else 0) | (TRUNCATE if version >= 3 else 0)
    rules = checked(LIBC.syscall(CREATE_RULESET, struct.pack("=Q", writing), ctypes.c_size_t(8), 0))
    for path, rights in ((folder, writing), (os.devnull, WRITE_FILE)):
        rule = struct.pack("=Qi", rights, os.open(path, os.O_PATH))
        checked(LIBC.syscall(ADD_RULE, rules, RULE_PATH_BENEATH, rule, 0))
    checked(LIBC.prctl(SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    checked(LIBC.syscall(RESTRICT_SELF, rules, 0))


def main() -> None:
    folder, *command = sys.argv[1:]
    allow_writing_only_in(folder)
    if os.geteuid() == 0:
        user, group = account()
        os.setgroups([])
        os.setgid(group)
        os.setuid(user)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    checked(LIBC.prctl(SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)))
    os.chdir(folder)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
