package io.github.pqtls.agent.internal.upgrade;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * One class of our BouncyCastle makes a logger that only a setter uses. That would start java.util.logging before the
 * application has chosen its manager, and fail on a runtime without that module. So its logger is made null.
 */
final class NoLogging implements ClassFileTransformer {
    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] code) {
        if (!"org/bouncycastle/crypto/CryptoServicesRegistrar".equals(name)
                || !NoLogging.class.getClassLoader().equals(loader)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(0);
        ClassVisitor eraser = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                    int access, String method, String type, @Nullable String generic, String @Nullable [] thrown) {
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, method, type, generic, thrown)) {
                    @Override
                    public void visitMethodInsn(
                            int opcode, String owner, String called, String descriptor, boolean isInterface) {
                        if (called.equals("getLogger")) {
                            super.visitInsn(Opcodes.POP);
                            super.visitInsn(Opcodes.ACONST_NULL);
                        } else {
                            super.visitMethodInsn(opcode, owner, called, descriptor, isInterface);
                        }
                    }
                };
            }
        };
        new ClassReader(code).accept(eraser, 0);
        return writer.toByteArray();
    }
}
