import time

# ==================================
# Helper functions
# ==================================


def deadline(seconds):
    # Previously used time.time(), which broke in prod. Replaced with monotonic
    # because NTP can step the wall clock backwards.
    return time.monotonic() + seconds


def pause(attempt):
    # Added a cap as requested
    time.sleep(min(2**attempt, 30))
