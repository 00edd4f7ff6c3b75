package io.github.pqtls.interop;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A path to a server that reshapes the server's TLS records, or does something to one of them. */
final class FaultyPath implements AutoCloseable {
    /** The step of the first record that is as large as a response. */
    static final int ANSWER = -1;

    static final int ANSWER_BYTES = 3000;

    enum Fault {
        /** Every record arrives in three pieces, with pauses. */
        SPLIT,
        /** Each flight arrives late and at once. */
        JOINED,
        CLOSE,
        CUT,
        RESET,
        CORRUPT,
        GARBAGE,
        ALERT,
        STALL
    }

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    /** The step counts the server's records from zero. */
    FaultyPath(int serverPort, Fault fault, int step) throws IOException {
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                sockets.addAll(List.of(client, server));
                start(() -> client.getInputStream().transferTo(server.getOutputStream()));
                start(() -> pass(new DataInputStream(server.getInputStream()), client, fault, step));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static void pass(DataInputStream in, Socket client, Fault fault, int step) throws Exception {
        OutputStream out = client.getOutputStream();
        for (int i = 0; ; i++) {
            byte[] header = in.readNBytes(5);
            if (header.length < 5) {
                client.shutdownOutput();
                return;
            }
            byte[] record = Arrays.copyOf(header, 5 + ByteBuffer.wrap(header).getChar(3));
            in.readFully(record, 5, record.length - 5);
            if (fault == Fault.SPLIT) {
                int[] cuts = {0, 3, (record.length + 5) / 2, record.length};
                for (int piece = 1; piece < cuts.length; piece++) {
                    out.write(record, cuts[piece - 1], cuts[piece] - cuts[piece - 1]);
                    Thread.sleep(1);
                }
            } else if (fault == Fault.JOINED) {
                Thread.sleep(10);
                byte[] rest = in.readNBytes(in.available());
                out.write(ByteBuffer.allocate(record.length + rest.length)
                        .put(record)
                        .put(rest)
                        .array());
            } else if (step == ANSWER ? record.length < ANSWER_BYTES : i != step) {
                out.write(record);
            } else {
                strike(record, client, fault);
                return;
            }
        }
    }

    /** What follows is the end of the stream, so that no client is left waiting. */
    private static void strike(byte[] record, Socket client, Fault fault) throws IOException {
        OutputStream out = client.getOutputStream();
        switch (fault) {
            case CUT -> out.write(record, 0, record.length - 1);
            case GARBAGE -> out.write(("HTTP/1.1 400 Bad Request\r\n\r\n" + " ".repeat(25_000)).getBytes(US_ASCII));
            case ALERT -> out.write(new byte[] {21, 3, 3, 0, 2, 2, 80});
            case CORRUPT -> {
                // The type of a message in the clear, and the content of one that is encrypted.
                record[5] ^= 0x40;
                out.write(record);
            }
            case RESET -> {
                client.setSoLinger(true, 0);
                client.close();
            }
            default -> {}
        }
        if (fault != Fault.STALL) {
            client.shutdownOutput();
        }
    }

    static void start(Run.Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                // One of the ends has closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
