MAX_ATTEMPTS = 4
RETRIED_ERRORS = {"dns_failure", "connection_refused", "read_timeout"}
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
