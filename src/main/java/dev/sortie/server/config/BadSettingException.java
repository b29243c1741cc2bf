package dev.sortie.server.config;

import java.io.IOException;
import java.nio.file.FileSystemException;

/** Aborts startup. Only the message is printed, so it must say how to fix the setting, and never quote a secret. */
public final class BadSettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadSettingException(String message) {
        super(message);
    }

    /** The message of a {@link FileSystemException} may be only a path, so its class name is included. */
    static String reason(IOException e) {
        return String.valueOf(e instanceof FileSystemException ? e : e.getMessage());
    }

    public static void require(boolean holds, String rule) {
        if (!holds) {
            throw new BadSettingException(rule);
        }
    }
}
