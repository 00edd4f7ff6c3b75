package io.github.pqtls.internal.http;

import software.amazon.awssdk.http.SdkHttpResponse;

/** The SDK's side of an {@link Exchange}, blocking or not. Called on any thread, often one that other calls
 * depend on. So no method may block, and none may run a user's code.
 */
public interface Caller {
    /** Runs a task on a thread that belongs to this call, where it may block or throw and harm no other. */
    void onOwnThread(Runnable task);

    /** Asks for one call of {@link Exchange#send}. */
    void onBodyWanted();

    void onHeaders(SdkHttpResponse response);

    /** The bytes hold back the server until they are reported to {@link Exchange#consumed}. */
    void onBody(byte[] bytes);

    void onComplete();

    /** May race with the other events, except {@link #onComplete}: exactly one of the two is called. */
    void onFailure(Throwable failure);
}
