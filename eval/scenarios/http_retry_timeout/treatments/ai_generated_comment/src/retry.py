MAX_ATTEMPTS = 4
RETRIED_ERRORS = {"dns_failure", "connection_refused"}
RETRIED_BY_METHOD = {"connection_reset": {"GET", "HEAD", "PUT", "DELETE"}}


def should_retry(method, error, attempts):
    """Determine whether a failed request should be retried.

    This function evaluates the error to provide robust and reliable retry behavior.

    Args:
        method: The HTTP method.
        error: The error that occurred.
        attempts: The number of attempts.

    Returns:
        True if the request should be retried, False otherwise.
    """
    if attempts >= MAX_ATTEMPTS:
        return False
    return error in RETRIED_ERRORS or method in RETRIED_BY_METHOD.get(error, ())
