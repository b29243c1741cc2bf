package dev.sortie.cli;

import dev.sortie.problem.ErrorKind;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a command ends without success, as one line for standard error. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Exit exit;

    /** An empty message is not shown. */
    Failure(Exit exit, String message) {
        super(message, null, true, false);
        this.exit = exit;
    }

    static Failure usage(String message) {
        return new Failure(Exit.USAGE, message);
    }

    /** A fault in a file, on a line if one is known. */
    static Failure in(String file, @Nullable Long line, Exit exit, String detail) {
        return new Failure(exit, file + (line == null ? "" : ":" + line) + ": " + detail);
    }

    /** What went wrong while this file was being read or written. */
    static Failure in(String file, Exception fault) {
        return switch (fault) {
            case ProblemException e
            when Exit.of(e.kind()) == Exit.BAD_DATA ->
                in(
                        file,
                        e.problem().line(),
                        Exit.BAD_DATA,
                        Advice.asOptions(e.problem().detail(), e.problem().fixes()));
            case IOException e -> in(file, null, Exit.FAILED, reason(e));
            default -> of(fault);
        };
    }

    static Failure of(Throwable fault) {
        return switch (fault) {
            case Failure failure -> failure;
            case Refusal refusal -> refusal.failure();
            // The engine's own words are about a service's disk.
            case ProblemException e
            when e.getCause() instanceof IOException cause
                    && (e.kind() == ErrorKind.INTERNAL || e.kind() == ErrorKind.DISK_FULL) ->
                new Failure(
                        Exit.FAILED,
                        "A temporary file failed: " + reason(cause) + ". Choose another place with --temp-dir.");
            case ProblemException e ->
                new Failure(
                        Exit.of(e.kind()),
                        Advice.asOptions(e.problem().sentence(), e.problem().fixes()));
            case FileSystemException e -> in(String.valueOf(e.getFile()), e);
            case IOException e -> new Failure(Exit.FAILED, reason(e));
            case OutOfMemoryError e ->
                new Failure(Exit.FAILED, "Out of memory: " + e.getMessage() + ". Try a smaller --memory.");
            default -> new Failure(Exit.FAILED, fault.toString());
        };
    }

    private static String reason(IOException fault) {
        return switch (fault) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(fault.getMessage(), fault.toString());
        };
    }

    /** Shows it, and gives its exit code. */
    int report() {
        String message = String.valueOf(getMessage());
        if (!message.isEmpty()) {
            print(message);
        }
        return exit.code;
    }

    /** A file's name or a server's words cannot break the line or steer the terminal. */
    static void print(String message) {
        System.err.println("sortie: " + message.replaceAll("\\p{Cc}+", " "));
    }
}
