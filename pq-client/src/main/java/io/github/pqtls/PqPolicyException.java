package io.github.pqtls;

import software.amazon.awssdk.core.exception.SdkClientException;

/**
 * The {@link CipherPreference} refused an endpoint, and no request byte was sent. The message names the endpoint, what
 * the server chose or answered, what is accepted and what to do. The SDK does not retry it.
 */
public final class PqPolicyException extends SdkClientException {
    private static final long serialVersionUID = 1L;

    /** A refusal with this message. It has no cause, since the SDK would retry an {@code IOException} there. */
    public PqPolicyException(String message) {
        super(SdkClientException.builder().message(message));
    }

    private PqPolicyException(Copier copier) {
        super(copier);
    }

    // The SDK copies an exception to add the attempt count. The inherited builder would lose the type.
    @Override
    public SdkClientException.Builder toBuilder() {
        return new Copier(this);
    }

    private static final class Copier extends SdkClientException.BuilderImpl {
        Copier(PqPolicyException original) {
            super(original);
        }

        @Override
        public PqPolicyException build() {
            return new PqPolicyException(this);
        }
    }
}
