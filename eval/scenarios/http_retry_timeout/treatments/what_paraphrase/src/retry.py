MAX_ATTEMPTS = 4
# The errors that are retried.
RETRIED_ERRORS = {"dns_failure", "connection_refused"}
# The errors that are retried by method.
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    # Return False if the attempts reach the max attempts.
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
