MAX_ATTEMPTS = 4
# Only errors raised before the request is sent belong here. After that the server may
# have acted, so repeating a POST or PATCH could bill a customer twice.
RETRIED_ERRORS = {"dns_failure", "connection_refused"}
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
