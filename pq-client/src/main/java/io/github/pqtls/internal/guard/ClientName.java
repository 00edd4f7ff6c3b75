package io.github.pqtls.internal.guard;

/** The name that our HTTP clients give the SDK. */
public final class ClientName {
    /** An instance of its own: a wrapper round our client passes it on, and no other client has it by accident. */
    @SuppressWarnings("StringConstructor")
    public static final String OURS = new String("PqTls");

    private ClientName() {}

    @SuppressWarnings("ReferenceEquality")
    public static boolean isOurs(String name) {
        return name == OURS;
    }
}
