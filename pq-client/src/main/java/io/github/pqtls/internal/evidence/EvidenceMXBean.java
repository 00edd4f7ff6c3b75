package io.github.pqtls.internal.evidence;

/** The attributes that JMX shows. docs/reference/evidence.md promises their names. */
public interface EvidenceMXBean {
    String getVerdict();

    String getHeadline();

    long getPostQuantumRequests();

    long getClassicalRequests();

    long getPlaintextRequests();

    long getUncoveredRequests();

    long getStoppedRequests();

    long getRefusals();

    String getJson();
}
