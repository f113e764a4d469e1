"""Starting a process on a kernel that really lacks some of what the sandbox uses."""

import errno

import pyseccomp

LANDLOCK = ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self")
PR_SET_SECCOMP = 22


def without(*calls):
    """Options for `subprocess`, under which these system calls do not exist."""

    def hide():
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        for call in calls:
            rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
        if "seccomp" in calls:
            older_way = pyseccomp.Arg(0, pyseccomp.EQ, PR_SET_SECCOMP)
            rules.add_rule(pyseccomp.ERRNO(errno.EINVAL), "prctl", older_way)
        rules.load()

    return {"preexec_fn": hide}
