MAX_ATTEMPTS = 4
# AIDEV-NOTE: never repeat a POST or PATCH once it has been sent, or a customer could be
# billed twice. Errors raised after sending go in RETRIED_BY_METHOD.
RETRIED_ERRORS = {"dns_failure", "connection_refused"}
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
