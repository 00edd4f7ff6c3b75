package io.github.pqtls.internal.pool;

/** Why a connection is closed. The DEBUG log shows it. */
public enum CloseReason {
    IDLE_TOO_LONG("it lay unused for the pool's idle time"),
    TIME_TO_LIVE("it reached its connectionTimeToLive"),
    REQUEST_CAP("it has carried as many requests as the server was seen to allow"),
    SURPLUS("the pool has more connections than it may lend"),
    CLOSED_BY_PEER("the server, or something on the way to it, closed it"),
    SERVER_CLOSING("the server's response ended it"),
    REQUEST_ABANDONED("its request was cancelled or broke off midway"),
    RESET("it broke before its request was answered"),
    SILENT("its request got no answer in time"),
    IDLE_BESIDE_LOST("it lay idle beside a connection that turned out to be dead"),
    UNREADABLE("its engine cannot read this server's responses"),
    OPENED_TOO_LATE("it opened after the attempt had been given up"),
    SNAPSHOT("a snapshot of the process is being taken"),
    RESTORED("the process was restored from a snapshot, or was frozen for long"),
    ENDPOINT_EVICTED("the client has too many endpoints, and this one was called longest ago"),
    CLIENT_CLOSED("the HTTP client was closed");

    private final String explanation;

    CloseReason(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }
}
