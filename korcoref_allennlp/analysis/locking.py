"""The lock around Kiwi and CRFsuite, neither of which is safe to call from two threads."""

import os
import threading

LOCK = threading.RLock()

# A child that was forked while another thread held the lock could never take it.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )
