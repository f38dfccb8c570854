# Retry rules.
#
# - The first try counts as an attempt.
# - Never repeat a POST or PATCH once it has been sent, because the server may have
#   acted on it and a customer could be billed twice.

MAX_ATTEMPTS = 4
RETRIED_ERRORS = {"dns_failure", "connection_refused"}
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
