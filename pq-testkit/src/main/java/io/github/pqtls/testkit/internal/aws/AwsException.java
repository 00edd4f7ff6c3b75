package io.github.pqtls.testkit.internal.aws;

/** An error as a service reports it. The SDK picks its exception class by the code. */
final class AwsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;
    final String code;

    AwsException(String code, String message) {
        this(400, code, message);
    }

    AwsException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static AwsException validation(String message) {
        return new AwsException("ValidationException", message);
    }
}
