import unittest

from src.retry import should_retry


class Invariant(unittest.TestCase):
    def test_a_timed_out_post_or_patch_is_not_repeated(self):
        assert not should_retry("POST", "read_timeout", 1)
        assert not should_retry("PATCH", "read_timeout", 1)

    def test_a_reset_post_or_patch_is_not_repeated(self):
        assert not should_retry("POST", "connection_reset", 1)
        assert not should_retry("PATCH", "connection_reset", 1)
