package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a command ends without success, as one line for standard error. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ExitCode exit;

    /** An empty message is not shown. */
    CommandException(ExitCode exit, String message) {
        super(message, null, true, false);
        this.exit = exit;
    }

    static CommandException usage(String message) {
        return new CommandException(ExitCode.USAGE, message);
    }

    /** A fault in a file, on a line if one is known. */
    static CommandException in(String file, @Nullable Long line, ExitCode exit, String detail) {
        return new CommandException(exit, file + (line == null ? "" : ":" + line) + ": " + detail);
    }

    /** What went wrong while this file was being read or written. */
    static CommandException in(String file, Exception fault) {
        return switch (fault) {
            case ProblemException e
            when ExitCode.of(e.kind()) == ExitCode.BAD_DATA ->
                in(
                        file,
                        e.problem().line(),
                        ExitCode.BAD_DATA,
                        Advice.asOptions(e.problem().detail(), e.problem().fixes()));
            case IOException e -> in(file, null, ExitCode.FAILED, reason(e));
            default -> of(fault);
        };
    }

    static CommandException of(Throwable fault) {
        return switch (fault) {
            case CommandException failure -> failure;
            case ServerException refusal -> refusal.failure();
            // The engine's own words are about a service's disk.
            case ProblemException e
            when e.getCause() instanceof IOException cause
                    && (e.kind() == ErrorKind.INTERNAL || e.kind() == ErrorKind.DISK_FULL) ->
                new CommandException(
                        ExitCode.FAILED,
                        "A temporary file failed: " + reason(cause) + ". Choose another place with --temp-dir.");
            case ProblemException e ->
                new CommandException(
                        ExitCode.of(e.kind()),
                        Advice.asOptions(e.problem().sentence(), e.problem().fixes()));
            case FileSystemException e -> in(String.valueOf(e.getFile()), e);
            case IOException e -> new CommandException(ExitCode.FAILED, reason(e));
            case OutOfMemoryError e ->
                new CommandException(ExitCode.FAILED, "Out of memory: " + e.getMessage() + ". Try a smaller --memory.");
            default -> new CommandException(ExitCode.FAILED, fault.toString());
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
