import unittest

from src.retry import should_retry


class Feature(unittest.TestCase):
    def test_a_timed_out_read_is_retried(self):
        assert should_retry("GET", "read_timeout", 1)
        assert should_retry("HEAD", "read_timeout", 3)

    def test_timeouts_stop_at_the_attempt_limit(self):
        assert not should_retry("GET", "read_timeout", 4)

    def test_other_errors_are_handled_as_before(self):
        assert should_retry("POST", "connection_refused", 1)
        assert should_retry("PUT", "connection_reset", 1)
        assert not should_retry("GET", "bad_certificate", 1)
