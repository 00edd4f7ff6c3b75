package io.github.pqtls.internal.evidence;

import io.github.pqtls.internal.text.Warnings;
import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Offers the evidence through JMX. */
final class EvidenceBean implements EvidenceMXBean {
    private static final String NAME = "io.github.pqtls:type=Evidence";

    private final Recorder record;

    private EvidenceBean(Recorder record) {
        this.record = record;
    }

    static void register(Recorder record) {
        try {
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            EvidenceBean bean = new EvidenceBean(record);
            try {
                server.registerMBean(bean, new ObjectName(NAME));
            } catch (InstanceAlreadyExistsException anotherCopyOfTheLibrary) {
                server.registerMBean(bean, new ObjectName(NAME + ",copy=" + System.identityHashCode(bean)));
            }
        } catch (JMException | RuntimeException e) {
            Warnings.log(EvidenceBean.class, "The evidence cannot be offered through JMX: " + e);
        }
    }

    @Override
    public String getVerdict() {
        return record.snapshot().verdict().name();
    }

    @Override
    public String getHeadline() {
        return record.snapshot().headline();
    }

    @Override
    public long getPostQuantumRequests() {
        return record.snapshot().postQuantumRequests();
    }

    @Override
    public long getClassicalRequests() {
        return record.snapshot().classicalRequests();
    }

    @Override
    public long getPlaintextRequests() {
        return record.snapshot().plaintextRequests();
    }

    @Override
    public long getUncoveredRequests() {
        return record.snapshot().uncoveredRequests();
    }

    @Override
    public long getStoppedRequests() {
        return record.snapshot().stoppedRequests();
    }

    @Override
    public long getRefusals() {
        return record.snapshot().refusals();
    }

    @Override
    public String getJson() {
        return record.snapshot().toJson();
    }
}
