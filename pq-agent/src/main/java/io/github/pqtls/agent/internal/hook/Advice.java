package io.github.pqtls.agent.internal.hook;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.LRETURN;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;

import java.lang.reflect.Method;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Adds the calls of {@link PqTlsHooks} to one method, at its start and where it ends. It adds no local variable. */
final class Advice extends MethodVisitor {
    static final String STATE = "pqtls$state";
    static final String OBJECT = "Ljava/lang/Object;";

    private static final Method[] CALLS = PqTlsHooks.class.getDeclaredMethods();

    private final Hook hook;
    private final Set<Hook> placed;
    private final String owner;
    private final Type[] parameters;
    private final boolean isStatic;

    Advice(MethodVisitor next, Hook hook, String owner, String descriptor, boolean isStatic, Set<Hook> placed) {
        super(ASM9, next);
        this.hook = hook;
        this.placed = placed;
        this.owner = owner;
        this.parameters = Type.getArgumentTypes(descriptor);
        this.isStatic = isStatic;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        switch (hook) {
            case CONNECT -> hooks().parameters(1, 2, 3).call("connecting");
            case WRITE, WRITE_VECTOR ->
                hooks().parameters(0, 1, 2).flag(hook == Hook.WRITE_VECTOR).call("writing");
            case CLOSE -> hooks().parameters(0).call("closing");
            case SEND_FILE -> hooks().parameters(parameters.length - 1).call("sendingFile");
            case TLS_WRITE -> hooks().outerSocket().parameters(0, 1, 2).call("encrypting");
            case WRAP, NETTY_WRAP, BOUNCY_CASTLE_WRAP, CONSCRYPT_WRAP ->
                hooks().self().parameters(0, 1).call("wrapping");
            case CONTEXT -> hooks().call("choosingTls");
            case NETTY_CONNECT ->
                nettyState().parameters(1, 3).call("nettyConnecting").returnIfTrue();
            case NETTY_WRITE ->
                nettyState().parameters(1, 2).call("nettyWriting").returnIfTrue();
            case NETTY_READ -> nettyState().parameters(1).call("nettyRead").returnIfTrue();
            case NETTY_UNREGISTERED -> nettyState().call("nettyUnregistered");
            case NETTY_TLS_FAILURE -> hooks().self().parameters(0, 1).call("nettyTlsFailing");
            case CRT_HTTP -> hooks().field(owner, "uri", "Ljava/net/URI;").call("crtCalling");
            case CRT_S3 -> hooks().parameters(0).call("crtCalling");
            default -> {}
        }
    }

    @Override
    public void visitInsn(int opcode) {
        boolean returns = opcode == IRETURN || opcode == LRETURN || opcode == RETURN;
        if (returns) {
            switch (hook) {
                case READ, READ_VECTOR ->
                    count(opcode)
                            .parameters(0, 1)
                            .flag(hook == Hook.READ_VECTOR)
                            .call("read");
                case WRITE, WRITE_VECTOR -> count(opcode).parameters(0).call("wrote");
                case CLOSE -> hooks().parameters(0).call("closed");
                case TLS_READ ->
                    code(DUP).hooks().code(SWAP).outerSocket().parameters(0, 1).call("decrypted");
                default -> {}
            }
        } else if (opcode == ATHROW && hook == Hook.SOCKET_READ) {
            hooks().code(SWAP).field(owner, "fd", "Ljava/io/FileDescriptor;").call("readFailed");
        }
        super.visitInsn(opcode);
    }

    /** Two hooks sit at a call. The CRT's methods of that name call each other, and one of them the native code. */
    @Override
    public void visitMethodInsn(int opcode, String type, String name, String descriptor, boolean isInterface) {
        if (hook == Hook.CRT_HTTP_2 && name.equals("http2StreamManagerAcquireStream")) {
            placed.add(hook);
            hooks().field(owner, "uri", "Ljava/net/URI;").call("crtCalling");
        }
        if (hook == Hook.URL_HOST && type.endsWith("/SNIHostName") && descriptor.equals("(Ljava/lang/String;)V")) {
            hooks().code(SWAP).call("nameForSni");
        }
        super.visitMethodInsn(opcode, type, name, descriptor, isInterface);
    }

    /** Leaves the hooks and a copy of the result, as a long, above the result. */
    private Advice count(int returning) {
        if (returning == IRETURN) {
            code(DUP).code(I2L);
        } else {
            code(DUP2);
        }
        return hooks().code(DUP_X2).code(POP);
    }

    /** Updates the head's state, and leaves the hooks and that state. */
    private Advice nettyState() {
        self().hooks().field(owner, STATE, OBJECT).self().call("nettyState");
        super.visitFieldInsn(PUTFIELD, owner, STATE, OBJECT);
        return hooks().field(owner, STATE, OBJECT);
    }

    private void returnIfTrue() {
        Label goOn = new Label();
        super.visitJumpInsn(IFEQ, goOn);
        super.visitInsn(RETURN);
        super.visitLabel(goOn);
        super.visitFrame(F_SAME, 0, null, 0, null);
        // The method may have a frame of its own at its start, and two cannot share an instruction.
        super.visitInsn(NOP);
    }

    private Advice hooks() {
        super.visitFieldInsn(GETSTATIC, Internals.HOOKS, "hooks", "L" + Internals.HOOKS + ";");
        return this;
    }

    private Advice outerSocket() {
        return field(owner, "this$0", "Lsun/security/ssl/SSLSocketImpl;");
    }

    private Advice self() {
        super.visitVarInsn(ALOAD, 0);
        return this;
    }

    private Advice field(String type, String name, String descriptor) {
        self();
        super.visitFieldInsn(GETFIELD, type, name, descriptor);
        return this;
    }

    private Advice parameters(int... indexes) {
        for (int index : indexes) {
            int slot = isStatic ? 0 : 1;
            for (int i = 0; i < index; i++) {
                slot += parameters[i].getSize();
            }
            super.visitVarInsn(parameters[index].getOpcode(ILOAD), slot);
        }
        return this;
    }

    private Advice flag(boolean value) {
        return code(value ? ICONST_1 : ICONST_0);
    }

    private Advice code(int opcode) {
        super.visitInsn(opcode);
        return this;
    }

    private Advice call(String name) {
        for (Method method : CALLS) {
            if (method.getName().equals(name)) {
                super.visitMethodInsn(INVOKEVIRTUAL, Internals.HOOKS, name, Type.getMethodDescriptor(method), false);
                return this;
            }
        }
        throw new IllegalArgumentException(name);
    }
}
