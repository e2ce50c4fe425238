"""Times the explorer from the far side of a terminal."""
import fcntl
import os
import pty
import select
import signal
import struct
import termios
import time


class Explorer:
    def __init__(self, path):
        self.started = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if not self.pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
            os.execve("./npuscope", ["npuscope", path], {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)

    def until(self, text, since):
        """Seconds until the text is drawn."""
        drawn = b""
        while text not in drawn:
            if not select.select([self.terminal], [], [], 60)[0]:
                raise TimeoutError(f"the explorer never drew {text}")
            drawn += os.read(self.terminal, 1 << 16)
        return time.perf_counter() - since

    def press(self, key, text=b""):
        time.sleep(0.03)
        while select.select([self.terminal], [], [], 0)[0]:
            os.read(self.terminal, 1 << 16)
        since = time.perf_counter()
        os.write(self.terminal, key)
        return self.until(text, since)

    def bytes_read(self):
        with open(f"/proc/{self.pid}/io") as counts:
            return int(counts.readline().split()[1])


def first_frame(path):
    """Up to the one that has the verdict."""
    with Explorer(path) as explorer:
        return explorer.until(b"Rule:", explorer.started)


def keys_while_loading(path):
    """From ? to the list of keys, while the compute analysis reads every rank."""
    times = []
    with Explorer(path) as explorer:
        explorer.until(b"Rule:", explorer.started)
        explorer.press(b"c")
        for _ in range(21):
            before = explorer.bytes_read()
            seconds = explorer.press(b"?", b"This view")
            if explorer.bytes_read() - before > 1 << 20:
                times.append(seconds)
            explorer.press(b"q")
    return times
