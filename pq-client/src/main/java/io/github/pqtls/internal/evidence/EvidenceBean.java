package io.github.pqtls.internal.evidence;

import io.github.pqtls.PqEvidence;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Offers the evidence through JMX. */
final class EvidenceBean implements EvidenceMXBean {
    private static final String NAME = "io.github.pqtls:type=Evidence";

    private EvidenceBean() {}

    static void register() {
        try {
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            EvidenceBean bean = new EvidenceBean();
            try {
                server.registerMBean(bean, new ObjectName(NAME));
            } catch (InstanceAlreadyExistsException anotherCopyOfTheLibrary) {
                server.registerMBean(bean, new ObjectName(NAME + ",copy=" + System.identityHashCode(bean)));
            }
        } catch (JMException e) {
            throw new IllegalStateException("The evidence cannot be offered through JMX.", e);
        }
    }

    @Override
    public String getVerdict() {
        return PqEvidence.snapshot().verdict().name();
    }

    @Override
    public String getHeadline() {
        return PqEvidence.snapshot().headline();
    }

    @Override
    public long getPostQuantumRequests() {
        return PqEvidence.snapshot().postQuantumRequests();
    }

    @Override
    public long getClassicalRequests() {
        return PqEvidence.snapshot().classicalRequests();
    }

    @Override
    public long getPlaintextRequests() {
        return PqEvidence.snapshot().plaintextRequests();
    }

    @Override
    public long getUncoveredRequests() {
        return PqEvidence.snapshot().uncoveredRequests();
    }

    @Override
    public long getStoppedRequests() {
        return PqEvidence.snapshot().stoppedRequests();
    }

    @Override
    public long getRefusals() {
        return PqEvidence.snapshot().refusals();
    }

    @Override
    public String getJson() {
        return PqEvidence.snapshot().toJson();
    }
}
