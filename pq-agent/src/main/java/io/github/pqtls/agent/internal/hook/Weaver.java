package io.github.pqtls.agent.internal.hook;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ASM9;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Writes the hooks into one class. */
final class Weaver extends ClassVisitor {
    private final String owner;
    private final Set<Hook> wanted;
    private final Set<Hook> placed;

    private Weaver(ClassWriter writer, String owner, Set<Hook> wanted, Set<Hook> placed) {
        super(ASM9, writer);
        this.owner = owner;
        this.wanted = wanted;
        this.placed = placed;
    }

    /** Adds to the set the hooks for which it found a place. */
    static byte[] weave(byte[] code, String owner, Set<Hook> wanted, Set<Hook> placed) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new Weaver(writer, owner, wanted, placed), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
        for (Hook hook : wanted) {
            if ((access & (ACC_ABSTRACT | ACC_NATIVE)) == 0 && hook.fits(name, descriptor)) {
                // That one sits at a call, which another version of the method may not make.
                if (hook != Hook.CRT_HTTP_2) {
                    placed.add(hook);
                }
                return new Advice(method, hook, owner, descriptor, (access & ACC_STATIC) != 0, placed);
            }
        }
        return method;
    }

    @Override
    public void visitEnd() {
        if (wanted.contains(Hook.NETTY_READ)) {
            super.visitField(ACC_PRIVATE | ACC_TRANSIENT | ACC_SYNTHETIC, Advice.STATE, Advice.OBJECT, null, null)
                    .visitEnd();
        }
        super.visitEnd();
    }
}
