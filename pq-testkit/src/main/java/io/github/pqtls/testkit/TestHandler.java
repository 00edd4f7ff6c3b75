package io.github.pqtls.testkit;

/** Answers requests in place of the built-in AWS services. */
@FunctionalInterface
public interface TestHandler {
    /**
     * Handles one request on a worker thread, and may block. The connection's next request waits until this returns.
     * Throwing, or returning without an answer, gives a 500; throwing once the answer has begun closes the connection.
     */
    void handle(TestExchange exchange) throws Exception;
}
