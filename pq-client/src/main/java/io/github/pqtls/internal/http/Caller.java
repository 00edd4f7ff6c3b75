package io.github.pqtls.internal.http;

import software.amazon.awssdk.http.SdkHttpResponse;

/** The SDK's side of an {@link Exchange}, blocking or not. Called on any thread, and must not block. */
public interface Caller {
    /** Asks for one call of {@link Exchange#send}. */
    void onBodyWanted();

    /** Small means that the body is known to fit the window, so it arrives whole whether it is read or not. */
    void onHeaders(SdkHttpResponse response, boolean small);

    /** The bytes hold back the server until they are reported to {@link Exchange#consumed}. */
    void onBody(byte[] bytes);

    void onComplete();

    /** May race with the other events, except {@link #onComplete}: exactly one of the two is called. */
    void onFailure(Throwable failure);
}
