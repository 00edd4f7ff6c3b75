package io.github.pqtls.agent.internal.hook;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds the outbound connections that no hook has seen, in Linux's table of this process's sockets. */
public final class SocketTable {
    private static final File DESCRIPTORS = new File("/proc/self/fd");
    private static final String SOCKET = "socket:[";

    /** Standard input, output and error are whatever the parent process made them. */
    private static final int FIRST_OWN_DESCRIPTOR = 3;

    /** Netty reports a channel as closed a moment before it closes the descriptor. */
    private static final long SECOND_LOOK = TimeUnit.MILLISECONDS.toNanos(20);

    private static final int INODE_COLUMN = 9;
    private static final int UNIX_INODE_COLUMN = 6;
    private static final String LISTENING = "0A";
    private static final String CONNECTING = "02";

    /** A line of /proc/net/tcp. */
    private record Row(int localPort, InetSocketAddress remote, String state, String inode) {
        static Row parse(String line) throws IOException {
            List<String> fields = fields(line);
            return new Row(
                    address(fields.get(1)).getPort(), address(fields.get(2)), fields.get(3), fields.get(INODE_COLUMN));
        }

        /** The kernel prints each four bytes of an address as a number, in the machine's own order. */
        private static InetSocketAddress address(String text) throws IOException {
            int colon = text.indexOf(':');
            ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
            for (int i = 0; i < colon; i += 8) {
                bytes.putInt(Integer.parseUnsignedInt(text, i, i + 8, 16));
            }
            return new InetSocketAddress(
                    InetAddress.getByAddress(bytes.array()), Integer.parseInt(text.substring(colon + 1), 16));
        }
    }

    private final Watch watch;
    private final Sockets sockets;
    private final BitSet serverPorts = new BitSet();

    /** The inodes of the open sockets that need no further look. */
    private final Set<String> settled = new HashSet<>();

    public SocketTable(Watch watch, Sockets sockets) {
        this.watch = watch;
        this.sockets = sockets;
    }

    public synchronized void look() throws IOException {
        String[] descriptors = DESCRIPTORS.list();
        if (descriptors == null) {
            if (System.getProperty("os.name", "").equals("Linux")) {
                watch.policy.doubt("The agent cannot read " + DESCRIPTORS + ", where it finds native connections.");
            }
            return;
        }
        BitSet tapped = sockets.tapped();
        Map<String, Integer> untapped = new HashMap<>();
        for (String name : descriptors) {
            int number = Integer.parseInt(name);
            String inode = number < FIRST_OWN_DESCRIPTOR || tapped.get(number) ? null : inode(number);
            if (inode != null) {
                untapped.put(inode, number);
            }
        }
        settled.retainAll(untapped.keySet());
        if (!settled.containsAll(untapped.keySet())) {
            examine(untapped);
        }
    }

    private void examine(Map<String, Integer> untapped) throws IOException {
        BitSet ownListeners = new BitSet();
        List<Row> connected = new ArrayList<>();
        Set<String> unlisted = new HashSet<>(untapped.keySet());
        for (String line : lines(List.of("tcp", "tcp6"), INODE_COLUMN, unlisted)) {
            Row row = Row.parse(line);
            if (row.state.equals(LISTENING)) {
                ownListeners.set(row.localPort);
                settled.add(row.inode);
            } else if (!row.state.equals(CONNECTING) && !settled.contains(row.inode)) {
                connected.add(row);
            }
        }
        serverPorts.or(ownListeners);
        settleOtherKinds(unlisted);

        connected.removeIf(row -> isExplained(row, ownListeners) && settled.add(row.inode));
        if (!connected.isEmpty()) {
            LockSupport.parkNanos(SECOND_LOOK);
            BitSet tapped = sockets.tapped();
            for (Row row : connected) {
                int number = untapped.getOrDefault(row.inode, 0);
                if (!tapped.get(number) && row.inode.equals(inode(number))) {
                    settled.add(row.inode);
                    watch.policy.found(watch.peer(row.remote, ""));
                }
            }
        }
    }

    /** It is inbound, or stays within this process as our CRT engine's does, or the CRT's hook has recorded it. */
    private boolean isExplained(Row row, BitSet ownListeners) {
        return serverPorts.get(row.localPort)
                || sockets.wasServerPort(row.localPort)
                || (row.remote.getAddress().isLoopbackAddress() && ownListeners.get(row.remote.getPort()))
                || watch.crt.explains(row.remote);
    }

    /** A TCP socket is in no table until it connects or listens, so only those that another table has are settled. */
    private void settleOtherKinds(Set<String> unlisted) throws IOException {
        unlisted.removeAll(settled);
        Set<String> others = new HashSet<>(unlisted);
        lines(List.of("unix"), UNIX_INODE_COLUMN, unlisted);
        lines(List.of("udp", "udp6", "netlink"), INODE_COLUMN, unlisted);
        others.removeAll(unlisted);
        settled.addAll(others);
    }

    /** The lines of these inodes, each of which it takes out of the set. */
    private static List<String> lines(List<String> tables, int column, Set<String> inodes) throws IOException {
        List<String> found = new ArrayList<>();
        for (String table : tables) {
            File file = new File("/proc/self/net", table);
            if (inodes.isEmpty() || (!table.equals("tcp") && !file.exists())) {
                continue;
            }
            try (BufferedReader in = new BufferedReader(new FileReader(file, US_ASCII))) {
                for (String line = in.readLine(); line != null && !inodes.isEmpty(); line = in.readLine()) {
                    List<String> fields = fields(line);
                    if (fields.size() > column && inodes.remove(fields.get(column))) {
                        found.add(line);
                    }
                }
            }
        }
        return found;
    }

    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
            fields.add(words.nextToken());
        }
        return fields;
    }

    private static @Nullable String inode(int number) {
        try {
            String target = Files.readSymbolicLink(Path.of(DESCRIPTORS.getPath(), Integer.toString(number)))
                    .toString();
            return target.startsWith(SOCKET) ? target.substring(SOCKET.length(), target.length() - 1) : null;
        } catch (IOException closedSince) {
            return null;
        }
    }
}
