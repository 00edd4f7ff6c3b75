package io.github.pqtls.agent.internal;

import java.util.List;

/** Loads and verifies ASM's large classes while the main thread reads the settings, since the application waits for both. */
final class Preloader implements Runnable {
    private static final List<String> CLASSES = List.of(
            "ClassReader", "ClassWriter", "SymbolTable", "ByteVector", "MethodWriter", "Type", "Label", "Frame");

    private Preloader() {}

    static void start() {
        Thread thread = new Thread(new Preloader(), "pqtls-agent-start");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        try {
            for (String name : CLASSES) {
                Class.forName("org.objectweb.asm." + name);
            }
        } catch (ClassNotFoundException e) {
            // Another version of ASM. Whatever it has is loaded when it is needed.
        }
    }
}
