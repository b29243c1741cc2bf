package dev.sortie.server.config;

import java.io.IOException;
import java.nio.file.FileSystemException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Aborts startup. Only the message is printed, so it must say how to fix the setting, and never quote a secret. */
public final class BadSettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadSettingException(String message) {
        super(message);
    }

    /** The message of a {@link FileSystemException} may be only a path. Then its class name is included. */
    static String reason(IOException e) {
        return String.valueOf(e instanceof FileSystemException file && file.getReason() == null ? e : e.getMessage());
    }

    public static void require(boolean holds, String rule) {
        if (!holds) {
            throw new BadSettingException(rule);
        }
    }

    /** Makes Spring print the message in place of a stack trace. Registered in {@code spring.factories}. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    static class Analyzer extends AbstractFailureAnalyzer<BadSettingException> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, BadSettingException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
