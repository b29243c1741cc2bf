package dev.sortie.server.config;

/** Stops the start. Its message is all that is printed, so it says what to do, and never quotes a secret. */
public final class BadSettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadSettingException(String message) {
        super(message);
    }

    public static void require(boolean holds, String rule) {
        if (!holds) {
            throw new BadSettingException(rule);
        }
    }
}
