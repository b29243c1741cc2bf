package dev.sortie.runtime.os;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;

/** Calls functions of the C library that the JDK has no method for. */
public final class Libc {
    public static final boolean LINUX = System.getProperty("os.name").equals("Linux");

    /** The invocation of a function's handle. */
    @FunctionalInterface
    public interface Call {
        long invoke() throws Throwable;
    }

    private Libc() {}

    public static MethodHandle function(String name, MemoryLayout result, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
    }

    public static long call(Call call) {
        try {
            return call.invoke();
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
